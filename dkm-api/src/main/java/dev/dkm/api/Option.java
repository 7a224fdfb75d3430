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

  /** The columns to predict. */
  public static final Option<List<String>> TARGET =
      columns(
          text("target", "A,B", "The columns to predict, by name or, with no header, by number.")
              .list());

  /** Columns to leave out. */
  public static final Option<List<String>> IGNORE =
      columns(text("ignore", "A,B", "Columns to leave out.").list());

  /** Columns of categories. */
  public static final Option<List<String>> CATEGORICAL =
      columns(
          text("categorical", "A,B", "Columns to read as categories, whatever they look like.")
              .list());

  /** Columns of numbers. */
  public static final Option<List<String>> NUMERIC =
      columns(
          text("numeric", "A,B", "Columns to read as numbers, whatever they look like.").list());

  /** Regression or classification. */
  public static final Option<Task> TASK =
      columns(
          of("task", "TASK", "regression or classification; inferred by default.", Values::task));

  /** Whether the target is modelled as its logarithm. */
  public static final Option<Boolean> LOG_TARGET =
      columns(flag("logTarget", "Model the logarithm of a positive target."));

  /** The column of known measurement errors. */
  public static final Option<String> NOISE_COLUMN =
      columns(
          text(
              "noiseColumn",
              "NAME",
              "The column with each measurement's known standard deviation."));

  /** The column of row weights. */
  public static final Option<String> WEIGHT_COLUMN =
      columns(text("weightColumn", "NAME", "Each row's weight; 2 counts as two copies."));

  /** Whether Gaussian noise varies with the inputs. */
  public static final Option<String> NOISE =
      columns(
          choice(
              "noise",
              "KIND",
              "learned (from the inputs) or constant. Default: held-out rows decide.",
              "learned",
              "constant"));

  /** Whether a classifier's labels treat the classes as equally common. */
  public static final Option<Boolean> BALANCE =
      columns(
          flag(
              "balance",
              "Choose labels as if all classes were equally common. Probabilities stay true."));

  /** For each target, the range that predictions keep to. */
  public static final Option<List<String>> TARGET_RANGE =
      columns(
          text(
                  "targetRange",
                  "LOW:HIGH,...",
                  "For each target, what predictions keep within; an end may be empty. Default: any"
                      + " end at which values pile up.")
              .list());

  /** The ids of the {@link dev.dkm.api.spi.input.TableRule}s that are not to apply. */
  public static final Option<List<String>> SKIP_RULES =
      columns(
          text("skipRules", "A,B", "Rules for tables that are not to apply; see dkm plugins.")
              .list());

  /** The column that groups rows. It is not an input. */
  public static final Option<String> GROUP =
      columns(
          text(
              "group",
              "NAME",
              "The column of ids whose rows belong together: they share a fold, and an effect."
                  + " Default: a repeated id."));

  /** The column that orders the rows in time. It is also an input. */
  public static final Option<String> TIME_COLUMN =
      columns(
          text("timeColumn", "NAME", "Forecast along this column, and validate on later rows."));

  /** How far to forecast. */
  public static final Option<Integer> HORIZON =
      asking(whole("horizon", "H", "The steps to forecast in each series.", 1, 1_000_000));

  /** The column that flags censored rows. */
  public static final Option<String> CENSORED_COLUMN =
      columns(
          text(
              "censoredColumn",
              "NAME",
              "For censored-gaussian: 1 where the target is only a bound."));

  /** The classes, from lowest to highest. */
  public static final Option<List<String>> CLASS_ORDER =
      columns(
          text(
                  "classOrder",
                  "A,B",
                  "The classes from lowest to highest, for the ordinal likelihood.")
              .list());

  /** Whether the input columns are a Gram matrix. */
  public static final Option<Boolean> PRECOMPUTED =
      columns(
          flag(
              "precomputed", "The input columns are a Gram matrix; new rows add their own entry."));

  /** The width, height and optionally channels of images. */
  public static final Option<List<Integer>> IMAGE_SIZE =
      columns(
          whole("imageSize", "W,H", "The size to which image files are converted.", 1, 4096)
              .list());

  /** The most rows to train on. */
  public static final Option<Integer> LIMIT =
      columns(
          count(
              "limit",
              "ROWS",
              "Use at most this many rows: a table's first, or evenly spaced images."));

  /** The kind of model. */
  public static final Option<String> MODEL =
      run(
          text(
              "model",
              "NAME",
              "auto, gp, deep-kernel, exact, sparse, full-rank, conv, or a plugin's."));

  /** Seconds for the whole fit. */
  public static final Option<Double> TIME_LIMIT =
      run(
          number(
              "timeLimit",
              "SECONDS",
              "Pick the steps, and for images the size, that take this long.",
              1,
              Integer.MAX_VALUE));

  /** The steps in each equal part of the schedule. */
  public static final Option<List<Integer>> PACE =
      run(count("pace", "N,N", "The steps in each part of a timed run, as it prints them.").list());

  /** A path, or a share of the rows. */
  public static final Option<String> VALIDATION =
      run(
          text(
              "validation",
              "DATA|SHARE",
              "Rows to score in training, for keeping and calibrating the best state."));

  /** The path of a model to start from. */
  public static final Option<String> INIT =
      run(path("init", "MODEL", "Start from a trained model; other classes get a new output."));

  /** A folder for checkpoints. */
  public static final Option<String> CHECKPOINT =
      run(
          path(
              "checkpoint",
              "DIR",
              "Where to keep checkpoints. The command line's default: beside the model."));

  /** Steps between checkpoints. */
  public static final Option<Integer> CHECKPOINT_EVERY =
      run(
          count(
              "checkpointEvery",
              "STEPS",
              "Steps between checkpoints. Default: about once a minute."));

  /** Seconds before the first checkpoint. */
  public static final Option<Integer> CHECKPOINT_AFTER =
      run(
          whole(
              "checkpointAfter",
              "SECONDS",
              "The wait for the first checkpoint. Default: 0, or 60 beside the model.",
              0,
              Integer.MAX_VALUE));

  /** The kernel of every layer. */
  public static final Option<Spec> KERNEL =
      builtIn(
          spec(
              "kernel",
              "See dkm plugins. Write rbf*linear+erf, or on columns rbf[a,b]+periodic[t]."));

  /** Whether a table model's kernel layers add a linear term. */
  public static final Option<Boolean> LINEAR =
      builtIn(flag("linear", "Add a linear term to a plain kernel. Default: on."));

  /** The ids of the learners that may join a blend. */
  public static final Option<List<String>> LEARNERS =
      builtIn(
          text(
                  "learners",
                  "A,B",
                  "The learners that may join the blend; see dkm plugins. Default: all that suit"
                      + " the data.")
              .list());

  /** The likelihood. */
  public static final Option<Spec> LIKELIHOOD =
      builtIn(
          spec(
              "likelihood",
              "gaussian, student-t, poisson, gamma, softmax and more; see dkm plugins."));

  /** The depth. */
  public static final Option<Integer> LAYERS =
      builtIn(whole("layers", "L", "The number of learned Gram matrices.", 0, 64));

  /** The weight of each KL term. */
  public static final Option<List<Double>> NU =
      builtIn(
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
      builtIn(count("inducing", "M", "The number of inducing points."));

  /** How inducing points are first chosen. */
  public static final Option<Spec> SELECTOR =
      builtIn(spec("selector", "How inducing points start: random, kmeans or greedy-variance."));

  /** The size of the ensemble. */
  public static final Option<Integer> FOLDS =
      builtIn(
          whole(
              "folds",
              "K",
              "Members of the calibrated ensemble; 1 is a single model on all rows.",
              1,
              100));

  /** The share of rows to calibrate on. */
  public static final Option<Double> CALIBRATION =
      builtIn(
          number("calibration", "SHARE", "The share of rows held out to calibrate on.", 0, 0.5));

  /** The id of a recipe, with any settings: {@code mine(depth=3)}. */
  public static final Option<String> PRESET =
      builtIn(
          text(
              "preset",
              "NAME",
              "An architecture with its recipe, such as pooled, compact or resnet20."));

  /** The width of a preset. */
  public static final Option<Integer> SCALE =
      builtIn(whole("scale", "S", "Multiplies the preset's inducing counts.", 1, 64));

  /** Whether training mirrors images. */
  public static final Option<Boolean> FLIP =
      builtIn(
          flag(
              "flip",
              "Mirror images in training; by default only colour ones, where held-out images allow"
                  + " it."));

  /** How far training shifts images. */
  public static final Option<Integer> CROP =
      builtIn(whole("crop", "PIXELS", "The most by which training shifts an image.", 0, 1024));

  /** Whether images are ZCA-whitened. */
  public static final Option<Boolean> ZCA = builtIn(flag("zca", "Whiten images."));

  /** Whether Gram layers are noisy in training. */
  public static final Option<Boolean> STOCHASTIC =
      builtIn(flag("stochastic", "Stochastic kernel regularisation."));

  /** Whether the KL term is approximated. */
  public static final Option<Boolean> TAYLOR =
      builtIn(flag("taylor", "The Taylor approximation of the KL term."));

  /** The optimiser. */
  public static final Option<Spec> OPTIMISER = builtIn(spec("optimiser", "adam, muon or lbfgs."));

  /** The learning rate. */
  public static final Option<Double> RATE =
      builtIn(number("rate", "R", "The base learning rate.", 1e-12, 1e6));

  /** The length of training, in epochs. */
  public static final Option<Double> EPOCHS =
      builtIn(number("epochs", "E", "Passes over the data.", 1e-6, 1e6));

  /** The length of training, in steps. */
  public static final Option<Integer> STEPS =
      builtIn(count("steps", "N", "Steps for each model; overrides --epochs."));

  /** The batch size. */
  public static final Option<Integer> BATCH = builtIn(count("batch", "B", "Rows in each step."));

  /** The seed. */
  public static final Option<Integer> SEED =
      builtIn(
          whole(
              "seed",
              "N",
              "The seed of all randomness. Default: 0.",
              Integer.MIN_VALUE,
              Integer.MAX_VALUE));

  /** The reader, with any settings. */
  public static final Option<Spec> READER =
      reading(
          spec("reader", "The reader, with any settings. Default: the one that suits the file."));

  /** Which half of a data set to read. */
  public static final Option<String> SPLIT =
      reading(choice("split", "NAME", "Of a folder with both: train or test.", "train", "test"));

  /** The endings of the image files to read. */
  public static final Option<List<String>> IMAGE_TYPES =
      reading(
          text("imageTypes", "A,B", "Read only image files with these endings, such as png,jpg.")
              .list());

  /** Whether images of another shape are stretched, and not padded. */
  public static final Option<Boolean> STRETCH =
      reading(
          flag(
              "stretch",
              "Stretch images of another shape, in place of padding them. The model keeps this."));

  /** More spellings of a gap. */
  public static final Option<List<String>> MISSING =
      reading(
          text("missing", "V,V", "More spellings of a gap, such as -999. The model keeps them.")
              .list());

  /** Usual spellings of a gap that are values. */
  public static final Option<List<String>> NOT_MISSING =
      reading(
          text(
                  "notMissing",
                  "V,V",
                  "Values that only look like gaps, such as NA. The model keeps them.")
              .list());

  /** Whether a column that is not there is 0. */
  public static final Option<Boolean> SPARSE =
      reading(
          flag(
              "sparse",
              "An input column that the data lacks is 0. Default: only in LIBSVM files."));

  /** Whether quotes enclose cells. */
  public static final Option<Boolean> QUOTES =
      reading(
          flag("quotes", "Whether quotes enclose cells, whatever those hold, or are plain text."));

  /** A table's separator. */
  public static final Option<String> DELIMITER =
      reading(
          of(
              "delimiter",
              "C",
              "A table's separator: one character, tab, or space for aligned columns.",
              Values::delimiter));

  /** A table's decimal mark. */
  public static final Option<String> DECIMAL =
      reading(
          choice(
              "decimal",
              "MARK",
              "A table's decimal mark: point, comma, or comma-if-unclear.",
              "point",
              "comma",
              "comma-if-unclear"));

  /** A table's character set. */
  public static final Option<String> ENCODING =
      reading(of("encoding", "NAME", "A table's character set.", Values::charset));

  /** Whether a table has a header. */
  public static final Option<Boolean> HEADER =
      reading(flag("header", "Whether the first row names the columns."));

  /** The lines to skip. */
  public static final Option<Integer> SKIP_LINES =
      reading(whole("skipLines", "N", "Lines above the table.", 0, 1_000_000));

  /** The order of day and month. */
  public static final Option<String> DATE_ORDER =
      reading(
          choice(
              "dateOrder", "ORDER", "How to read 01/02/24: dmy, mdy or ymd.", "dmy", "mdy", "ymd"));

  /** Whether predictions also look at mirror images. */
  public static final Option<Boolean> MIRROR =
      builtIn(
          flag("mirror", "Average each image's prediction with its mirror image's.")
              .about(OptionTopic.PREDICTING));

  /** How many of the likeliest labels count. */
  public static final Option<Integer> TOP =
      builtIn(
          count(
                  "top",
                  "K",
                  "Give the K likeliest labels, or score how often they hold the right one.")
              .about(OptionTopic.PREDICTING));

  /** The probability from which the second of two classes is predicted. */
  public static final Option<Double> THRESHOLD =
      builtIn(
          number(
                  "threshold",
                  "P",
                  "Predict the second of two classes from this probability on.",
                  0,
                  1)
              .about(OptionTopic.PREDICTING));

  /** For the report, what it costs to get a row of each class wrong, as {@code CLASS=COST}. */
  public static final Option<List<String>> COSTS =
      asking(
          text(
                  "costs",
                  "A=10,B=1",
                  "For report: what it costs to get a row of each of two classes wrong. Default:"
                      + " 1.")
              .list());

  /** Whether a row with {@link Predictions#flags} is refused. */
  public static final Option<Boolean> STRICT =
      builtIn(
          flag(
                  "strict",
                  "Stop at the first row with a gap, an unseen category or a value out of range.")
              .about(OptionTopic.PREDICTING));

  /** The further columns that the command line's predictions have. */
  public static final Option<List<String>> WITH =
      asking(
          choice("with", "A,B", "More columns for predict: flags, median.", "flags", "median")
              .list());

  /** The number of draws. */
  public static final Option<Integer> DRAWS =
      asking(whole("draws", "N", "The number of draws. Default: 10.", 1, 100_000));

  /** Whether suggestions seek a high target. */
  public static final Option<Boolean> MAXIMISE =
      asking(flag("maximise", "Suggest rows that may raise the target."));

  /** Whether suggestions seek a low target. */
  public static final Option<Boolean> MINIMISE =
      asking(flag("minimise", "Suggest rows that may lower the target."));

  /** Whether suggestions seek what the model knows least. */
  public static final Option<Boolean> EXPLORE =
      asking(flag("explore", "Suggest rows that would teach the model most."));

  /** The number of suggestions. */
  public static final Option<Integer> COUNT =
      asking(whole("count", "K", "The number of rows to suggest. Default: 1.", 1, 1000));

  /** The file from which the command line suggests. */
  public static final Option<String> CANDIDATES =
      asking(path("candidates", "FILE", "The rows or images to suggest from."));

  /**
   * The ranges within which rows are suggested, each as {@code NAME=LOW:HIGH} or {@code
   * NAME=VALUE}.
   */
  public static final Option<List<String>> BOUNDS =
      asking(
          text(
                  "bounds",
                  "A=0:1,B=2",
                  "Ranges or fixed values to suggest within. Default: the training ranges.")
              .list());

  /** The Gram layer to embed with or to show, from 1. */
  public static final Option<Integer> LAYER =
      asking(
          count(
              "layer",
              "L",
              "The Gram layer, from 1. Default: for embed the last, and for gram the top kernel."));

  /** The member whose kernel is shown, from 1. */
  public static final Option<Integer> MEMBER =
      asking(
          count(
              "member",
              "K",
              "The member for gram, from 1. Default: the one with the largest share that has such a"
                  + " matrix."));

  /** An input layer of your own. */
  public static final Option<Spec> INPUT =
      builtIn(spec("input", "Replaces the recipe's input layer.").about(OptionTopic.CONFIG));

  /** Layers of your own. */
  public static final Option<List<Spec>> STACK =
      builtIn(
          spec("stack", "Replaces the recipe's other layers.").list().about(OptionTopic.CONFIG));

  private enum Form {
    VALUE,
    LIST,
    PATH
  }

  private final String name;
  private final String label;
  private final String help;
  private final OptionTopic topic;
  private final Form form;
  private final Function<Object, T> reader;

  private Option(
      String name,
      String label,
      String help,
      OptionTopic topic,
      Form form,
      Function<Object, T> reader) {
    if (!NAME.matcher(name).matches()) {
      throw new InputException(
          "'%s' cannot name an option; write it in camel case, as in skipLines.", name);
    }
    this.name = name;
    this.label = label;
    this.help = help;
    this.topic = topic;
    this.form = form;
    this.reader = reader;
  }

  /**
   * An option whose value is any text. Each factory's option is about {@link OptionTopic#TRAINING}.
   *
   * @param name in camel case. Files hold it, so it must never change
   * @param label stands for the value in the help, as {@code N} does in {@code --steps N}
   * @param help one sentence
   */
  public static Option<String> text(String name, String label, String help) {
    return of(name, label, help, Values::text);
  }

  /**
   * A file or folder. A checkpoint keeps its absolute path, and a model's provenance leaves it out.
   */
  public static Option<String> path(String name, String label, String help) {
    return new Option<>(name, label, help, OptionTopic.TRAINING, Form.PATH, Values::text);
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
        name,
        label,
        help,
        topic,
        Form.LIST,
        value -> Values.list(value).stream().map(reader).toList());
  }

  /** This option, under another topic. */
  public Option<T> about(OptionTopic other) {
    return new Option<>(name, label, help, other, form, reader);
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
  public OptionTopic topic() {
    return topic;
  }

  /** Whether its value is a list. */
  public boolean isList() {
    return form == Form.LIST;
  }

  /** Whether its value is a path. */
  public boolean isPath() {
    return form == Form.PATH;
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
    return new Option<>(name, label, help, OptionTopic.TRAINING, Form.VALUE, reader);
  }

  private static Option<Integer> count(String name, String label, String help) {
    return whole(name, label, help, 1, Integer.MAX_VALUE);
  }

  private static Option<Spec> spec(String name, String help) {
    return of(name, "ID", help, Values::spec);
  }

  private static <T> Option<T> columns(Option<T> option) {
    return builtIn(option.about(OptionTopic.COLUMNS));
  }

  private static <T> Option<T> asking(Option<T> option) {
    return builtIn(option.about(OptionTopic.ASKING));
  }

  private static <T> Option<T> run(Option<T> option) {
    return builtIn(option.about(OptionTopic.RUN));
  }

  private static <T> Option<T> builtIn(Option<T> option) {
    BUILT_IN.add(option);
    return option;
  }

  private static <T> Option<T> reading(Option<T> option) {
    return builtIn(option.about(OptionTopic.READING));
  }
}
