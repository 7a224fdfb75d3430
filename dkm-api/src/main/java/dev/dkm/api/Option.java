package dev.dkm.api;

import dev.dkm.api.internal.Values;
import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.Spec;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * A named setting. This one declaration gives its key in a config file, its command-line flag and
 * help, its row in the manual, and the key for {@link Options#with(Option, Object)}. A plugin makes
 * its own with the factories here, and offers them through {@link Extensions#add(Option)}.
 *
 * @param <T> the type of its value
 */
public final class Option<T> {
  private static final Pattern NAME = Pattern.compile("[a-z][A-Za-z0-9]*");
  private static final List<Option<?>> BUILT_IN = new ArrayList<>();

  /** The part of the work that an option steers, which decides the commands that have its flag. */
  public enum Topic {
    /** How files are read: every command that takes data. */
    READING,
    /** What the columns are for: train, compare and inspect. */
    COLUMNS,
    /** The model and its schedule: train and compare. */
    TRAINING,
    /** One run of training: train. */
    RUN,
    /** Too nested for a flag: config files and Java only. */
    CONFIG
  }

  /** The columns to predict. */
  public static final Option<List<String>> TARGET =
      builtIn(
          Topic.COLUMNS,
          text("target", "A,B", "The columns to predict, by name or, with no header, by number.")
              .list());

  /** Columns to leave out. */
  public static final Option<List<String>> IGNORE =
      builtIn(Topic.COLUMNS, text("ignore", "A,B", "Columns to leave out.").list());

  /** Columns of categories. */
  public static final Option<List<String>> CATEGORICAL =
      builtIn(
          Topic.COLUMNS,
          text("categorical", "A,B", "Columns to read as categories, whatever they look like.")
              .list());

  /** Columns of numbers. */
  public static final Option<List<String>> NUMERIC =
      builtIn(
          Topic.COLUMNS,
          text("numeric", "A,B", "Columns to read as numbers, whatever they look like.").list());

  /** Regression or classification. */
  public static final Option<Task> TASK =
      builtIn(
          Topic.COLUMNS,
          of("task", "TASK", "regression or classification; inferred by default.", Values::task));

  /** Whether the target is modelled as its logarithm. */
  public static final Option<Boolean> LOG_TARGET =
      builtIn(
          Topic.COLUMNS,
          flag(
              "logTarget",
              "Model the logarithm of a positive target; predictions stay in its units."));

  /** The column of known measurement errors. */
  public static final Option<String> NOISE_COLUMN =
      builtIn(
          Topic.COLUMNS,
          text(
              "noiseColumn",
              "NAME",
              "The column with each measurement's known standard deviation."));

  /** The column that groups rows. It is not an input. */
  public static final Option<String> GROUP =
      builtIn(
          Topic.COLUMNS,
          text("group", "NAME", "Keep rows with equal values of this column in one fold."));

  /** The width, height and optionally channels of images. */
  public static final Option<List<Integer>> IMAGE_SIZE =
      builtIn(
          Topic.COLUMNS,
          whole("imageSize", "W,H", "The size to which image files are converted.", 1, 4096)
              .list());

  /** The most rows to train on. */
  public static final Option<Integer> LIMIT =
      builtIn(
          Topic.COLUMNS,
          count(
              "limit",
              "ROWS",
              "Use at most this many rows: a table's first, or evenly spaced images."));

  /** The kind of model. */
  public static final Option<String> MODEL =
      builtIn(
          Topic.RUN,
          text("model", "NAME", "auto, gp, deep-kernel, exact, sparse, conv, or a plugin's."));

  /** A folder for checkpoints. */
  public static final Option<String> CHECKPOINT =
      builtIn(
          Topic.RUN,
          text(
              "checkpoint",
              "DIR",
              "Where to keep checkpoints. The command line's default: beside the model."));

  /** Steps between checkpoints. */
  public static final Option<Integer> CHECKPOINT_EVERY =
      builtIn(
          Topic.RUN,
          count(
              "checkpointEvery",
              "STEPS",
              "Steps between checkpoints. Default: about once a minute."));

  /** Seconds before the first checkpoint. */
  public static final Option<Integer> CHECKPOINT_AFTER =
      builtIn(
          Topic.RUN,
          whole(
              "checkpointAfter",
              "SECONDS",
              "The wait for the first checkpoint. Default: 0, or 60 beside the model.",
              0,
              Integer.MAX_VALUE));

  /** The kernel of every layer. */
  public static final Option<Spec> KERNEL =
      builtIn(
          Topic.TRAINING,
          spec("kernel", "See dkm plugins. Sums and products are written rbf*linear+erf."));

  /** The likelihood. */
  public static final Option<Spec> LIKELIHOOD =
      builtIn(
          Topic.TRAINING,
          spec("likelihood", "gaussian, student-t, poisson, bernoulli, softmax, or a plugin's."));

  /** The depth. */
  public static final Option<Integer> LAYERS =
      builtIn(Topic.TRAINING, whole("layers", "L", "The number of learned Gram matrices.", 0, 64));

  /** The weight of each KL term. */
  public static final Option<List<Double>> NU =
      builtIn(
          Topic.TRAINING,
          number(
                  "nu",
                  "V,V",
                  "The pull towards each layer's kernel: 0 to inf, one value or one for each"
                      + " layer.",
                  0,
                  Double.POSITIVE_INFINITY)
              .list());

  /** The number of inducing points. */
  public static final Option<Integer> INDUCING =
      builtIn(Topic.TRAINING, count("inducing", "M", "The number of inducing points."));

  /** How inducing points are first chosen. */
  public static final Option<Spec> SELECTOR =
      builtIn(
          Topic.TRAINING,
          spec("selector", "How inducing points start: random, kmeans or greedy-variance."));

  /** The size of the ensemble. */
  public static final Option<Integer> FOLDS =
      builtIn(
          Topic.TRAINING,
          whole(
              "folds",
              "K",
              "Members of the calibrated ensemble; 1 is a single model on all rows.",
              1,
              100));

  /** The id of a recipe. */
  public static final Option<String> PRESET =
      builtIn(
          Topic.TRAINING,
          text("preset", "NAME", "An architecture with its recipe, such as compact or resnet20."));

  /** The width of a preset. */
  public static final Option<Integer> SCALE =
      builtIn(
          Topic.TRAINING, whole("scale", "S", "Multiplies the preset's inducing counts.", 1, 64));

  /** Whether training mirrors images. */
  public static final Option<Boolean> FLIP =
      builtIn(
          Topic.TRAINING,
          flag("flip", "Mirror images in training; on for colour, and off for grey."));

  /** How far training shifts images. */
  public static final Option<Integer> CROP =
      builtIn(
          Topic.TRAINING,
          whole("crop", "PIXELS", "The most by which training shifts an image.", 0, 1024));

  /** Whether images are ZCA-whitened. */
  public static final Option<Boolean> ZCA = builtIn(Topic.TRAINING, flag("zca", "Whiten images."));

  /** Whether Gram layers are noisy in training. */
  public static final Option<Boolean> STOCHASTIC =
      builtIn(Topic.TRAINING, flag("stochastic", "Stochastic kernel regularisation."));

  /** Whether the KL term is approximated. */
  public static final Option<Boolean> TAYLOR =
      builtIn(Topic.TRAINING, flag("taylor", "The Taylor approximation of the KL term."));

  /** The optimiser. */
  public static final Option<Spec> OPTIMISER =
      builtIn(Topic.TRAINING, spec("optimiser", "adam, muon or lbfgs."));

  /** The learning rate. */
  public static final Option<Double> RATE =
      builtIn(Topic.TRAINING, number("rate", "R", "The base learning rate.", 1e-12, 1e6));

  /** The length of training, in epochs. */
  public static final Option<Double> EPOCHS =
      builtIn(Topic.TRAINING, number("epochs", "E", "Passes over the data.", 1e-6, 1e6));

  /** The length of training, in steps. */
  public static final Option<Integer> STEPS =
      builtIn(Topic.TRAINING, count("steps", "N", "Steps for each model; overrides --epochs."));

  /** The batch size. */
  public static final Option<Integer> BATCH =
      builtIn(Topic.TRAINING, count("batch", "B", "Rows in each step."));

  /** The seed. */
  public static final Option<Integer> SEED =
      builtIn(
          Topic.TRAINING,
          whole(
              "seed",
              "N",
              "The seed of all randomness. Default: 0.",
              Integer.MIN_VALUE,
              Integer.MAX_VALUE));

  /** Which half of a data set to read. */
  public static final Option<String> SPLIT =
      builtIn(
          Topic.READING,
          choice("split", "NAME", "Of a folder with both: train or test.", "train", "test"));

  /** A table's separator. */
  public static final Option<String> DELIMITER =
      builtIn(
          Topic.READING,
          of("delimiter", "C", "A table's separator: one character, or tab.", Values::delimiter));

  /** A table's decimal mark. */
  public static final Option<String> DECIMAL =
      builtIn(
          Topic.READING,
          choice("decimal", "MARK", "A table's decimal mark: point or comma.", "point", "comma"));

  /** A table's character set. */
  public static final Option<String> ENCODING =
      builtIn(Topic.READING, of("encoding", "NAME", "A table's character set.", Values::charset));

  /** Whether a table has a header. */
  public static final Option<Boolean> HEADER =
      builtIn(Topic.READING, flag("header", "Whether the first row names the columns."));

  /** The lines to skip. */
  public static final Option<Integer> SKIP_LINES =
      builtIn(Topic.READING, whole("skipLines", "N", "Lines above the table.", 0, 1_000_000));

  /** The order of day and month. */
  public static final Option<String> DATE_ORDER =
      builtIn(
          Topic.READING,
          choice("dateOrder", "ORDER", "How to read 01/02/2024: dmy or mdy.", "dmy", "mdy"));

  /** An input layer of your own. */
  public static final Option<Spec> INPUT =
      builtIn(Topic.CONFIG, spec("input", "Replaces the recipe's input layer."));

  /** Layers of your own. */
  public static final Option<List<Spec>> STACK =
      builtIn(Topic.CONFIG, spec("stack", "Replaces the recipe's other layers.").list());

  private final String name;
  private final String label;
  private final String help;
  private final Topic topic;
  private final boolean list;
  private final Function<Object, T> reader;

  private Option(
      String name,
      String label,
      String help,
      Topic topic,
      boolean list,
      Function<Object, T> reader) {
    if (!NAME.matcher(name).matches()) {
      throw new InputException(
          "'%s' cannot name an option; write it in camel case, as in skipLines.", name);
    }
    this.name = name;
    this.label = label;
    this.help = help;
    this.topic = topic;
    this.list = list;
    this.reader = reader;
  }

  /**
   * An option whose value is any text. Each factory's option is about {@link Topic#TRAINING}.
   *
   * @param name in camel case. Files hold it, so it must never change
   * @param label stands for the value in the help, as {@code N} does in {@code --steps N}
   * @param help one sentence
   */
  public static Option<String> text(String name, String label, String help) {
    return of(name, label, help, Values::text);
  }

  /** One of a few words. */
  public static Option<String> choice(String name, String label, String help, String... choices) {
    String[] copy = choices.clone();
    return of(name, label, help, value -> Values.oneOf(value, copy));
  }

  /** A number in a closed range. */
  public static Option<Double> number(
      String name, String label, String help, double min, double max) {
    return of(name, label, help, value -> Values.number(value, min, max));
  }

  /** A whole number in a closed range. */
  public static Option<Integer> whole(String name, String label, String help, int min, int max) {
    return of(name, label, help, value -> Values.integer(value, min, max));
  }

  /** A switch, which {@code --no-NAME} turns off. */
  public static Option<Boolean> flag(String name, String help) {
    return of(name, "", help, Values::flag);
  }

  /** The options that need no plugin. */
  public static List<Option<?>> builtIn() {
    return List.copyOf(BUILT_IN);
  }

  /** This option, taking a list of its values. A flag separates them with commas. */
  public Option<List<T>> list() {
    return new Option<>(
        name, label, help, topic, true, value -> Values.list(value).stream().map(reader).toList());
  }

  /** This option, under another topic. */
  public Option<T> about(Topic other) {
    return new Option<>(name, label, help, other, list, reader);
  }

  /** The key in a config file. */
  public String name() {
    return name;
  }

  /** What stands for the value in the help; empty for a switch. */
  public String label() {
    return label;
  }

  /** What it does, for the help and the manual. */
  public String help() {
    return help;
  }

  /** The part of the work that it steers. */
  public Topic topic() {
    return topic;
  }

  /** Whether its value is a list. */
  public boolean isList() {
    return list;
  }

  /** The command-line flag. */
  @Override
  public String toString() {
    return "--" + name.replaceAll("([A-Z])", "-$1").toLowerCase(Locale.ROOT);
  }

  T read(Object value) {
    try {
      return reader.apply(value);
    } catch (InputException e) {
      throw e.at(this);
    }
  }

  private static <T> Option<T> of(
      String name, String label, String help, Function<Object, T> reader) {
    return new Option<>(name, label, help, Topic.TRAINING, false, reader);
  }

  private static Option<Integer> count(String name, String label, String help) {
    return whole(name, label, help, 1, Integer.MAX_VALUE);
  }

  private static Option<Spec> spec(String name, String help) {
    return of(name, "ID", help, Values::spec);
  }

  private static <T> Option<T> builtIn(Topic topic, Option<T> option) {
    Option<T> placed = option.about(topic);
    BUILT_IN.add(placed);
    return placed;
  }
}
