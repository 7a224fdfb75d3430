package dev.dkm.api;

import dev.dkm.api.internal.Values;
import dev.dkm.api.spi.Spec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/**
 * A named setting. Its name is its key in a config file and, hyphenated, its command-line flag.
 *
 * @param <T> the type of its value
 */
public final class Option<T> {
  private static final Map<String, Option<?>> ALL = new LinkedHashMap<>();

  /** The columns to predict, by name; columns without a header are named 1, 2 and so on. */
  public static final Option<List<String>> TARGET = list("target", Values::text);

  /** Columns to leave out. */
  public static final Option<List<String>> IGNORE = list("ignore", Values::text);

  /** Columns to read as categories, whatever they look like. */
  public static final Option<List<String>> CATEGORICAL = list("categorical", Values::text);

  /** Columns to read as numbers, whatever they look like. */
  public static final Option<List<String>> NUMERIC = list("numeric", Values::text);

  /** Inferred from the target if absent. */
  public static final Option<Task> TASK =
      new Option<>(
          "task",
          value ->
              Task.valueOf(
                  Values.oneOf(value, "regression", "classification").toUpperCase(Locale.ROOT)));

  /** Models the logarithm of a positive target. Predictions stay in the target's units. */
  public static final Option<Boolean> LOG_TARGET = new Option<>("logTarget", Values::flag);

  /** The column with each measurement's known standard deviation, in the target's units. */
  public static final Option<String> NOISE_COLUMN = new Option<>("noiseColumn", Values::text);

  /** A column whose equal values stay in one fold. It is not an input. */
  public static final Option<String> GROUP = new Option<>("group", Values::text);

  /** A table's separator: one character, or {@code tab}. */
  public static final Option<String> DELIMITER = new Option<>("delimiter", Values::delimiter);

  /** A table's decimal mark: {@code point} or {@code comma}. */
  public static final Option<String> DECIMAL = choice("decimal", "point", "comma");

  /** A table's character set. */
  public static final Option<String> ENCODING = new Option<>("encoding", Values::charset);

  /** Whether a table's first row names its columns. */
  public static final Option<Boolean> HEADER = new Option<>("header", Values::flag);

  /** The number of lines above a table. */
  public static final Option<Integer> SKIP_LINES = whole("skipLines", 0, 1_000_000);

  /** How to read 01/02/2024: {@code dmy} or {@code mdy}. */
  public static final Option<String> DATE_ORDER = choice("dateOrder", "dmy", "mdy");

  /** Which half of an image folder to read: {@code train} or {@code test}. */
  public static final Option<String> SPLIT = choice("split", "train", "test");

  /** The width, height and optionally channels to which image files are converted. */
  public static final Option<List<Integer>> IMAGE_SIZE =
      list("imageSize", value -> Values.integer(value, 1, 4096));

  /** Trains on at most this many rows: the first ones of a table, or evenly spaced images. */
  public static final Option<Integer> LIMIT = whole("limit", 1, Integer.MAX_VALUE);

  /**
   * {@code auto}, {@code gp}, {@code deep-kernel}, {@code exact}, {@code sparse}, {@code conv}, or
   * a plugin's.
   */
  public static final Option<String> MODEL = new Option<>("model", Values::text);

  /** The id of a recipe. */
  public static final Option<String> PRESET = new Option<>("preset", Values::text);

  /** Multiplies a preset's inducing counts. */
  public static final Option<Integer> SCALE = whole("scale", 1, 64);

  /** The kernel of every layer. As text it can be a sum of products: {@code rbf*linear+erf}. */
  public static final Option<Spec> KERNEL = new Option<>("kernel", Values::spec);

  /** The likelihood. */
  public static final Option<Spec> LIKELIHOOD = new Option<>("likelihood", Values::spec);

  /** The number of learned Gram matrices. */
  public static final Option<Integer> LAYERS = whole("layers", 0, 64);

  /** How hard each Gram matrix is pulled towards its kernel: one value, or one for each layer. */
  public static final Option<List<Double>> NU =
      list("nu", value -> Values.number(value, 0, Double.POSITIVE_INFINITY));

  /** The number of inducing points. */
  public static final Option<Integer> INDUCING = whole("inducing", 1, Integer.MAX_VALUE);

  /** How inducing points are first chosen. */
  public static final Option<Spec> SELECTOR = new Option<>("selector", Values::spec);

  /** Replaces the recipe's input layer. */
  public static final Option<Spec> INPUT = new Option<>("input", Values::spec);

  /** Replaces the recipe's other layers. */
  public static final Option<List<Spec>> STACK = list("stack", Values::spec);

  /** Members of the calibrated ensemble; 1 is a single model on all rows. */
  public static final Option<Integer> FOLDS = whole("folds", 1, 100);

  /** Whether training mirrors images. */
  public static final Option<Boolean> FLIP = new Option<>("flip", Values::flag);

  /** The most pixels by which training shifts an image. */
  public static final Option<Integer> CROP = whole("crop", 0, 1024);

  /** Whether images are ZCA-whitened. */
  public static final Option<Boolean> ZCA = new Option<>("zca", Values::flag);

  /** Whether Gram layers use stochastic kernel regularisation. */
  public static final Option<Boolean> STOCHASTIC = new Option<>("stochastic", Values::flag);

  /** Whether Gram layers use the Taylor approximation of the KL term. */
  public static final Option<Boolean> TAYLOR = new Option<>("taylor", Values::flag);

  /** The optimiser. */
  public static final Option<Spec> OPTIMISER = new Option<>("optimiser", Values::spec);

  /** The base learning rate. */
  public static final Option<Double> RATE =
      new Option<>("rate", value -> Values.number(value, 1e-12, 1e6));

  /** Passes over the data. */
  public static final Option<Double> EPOCHS =
      new Option<>("epochs", value -> Values.number(value, 1e-6, 1e6));

  /** Optimiser steps for each model; overrides {@link #EPOCHS}. */
  public static final Option<Integer> STEPS = whole("steps", 1, Integer.MAX_VALUE);

  /** Examples in each step. */
  public static final Option<Integer> BATCH = whole("batch", 1, Integer.MAX_VALUE);

  /** The seed of all randomness; 0 if absent. */
  public static final Option<Integer> SEED = whole("seed", Integer.MIN_VALUE, Integer.MAX_VALUE);

  /** A folder for checkpoints. */
  public static final Option<String> CHECKPOINT = new Option<>("checkpoint", Values::text);

  /** Steps between checkpoints; about once a minute if absent. */
  public static final Option<Integer> CHECKPOINT_EVERY =
      whole("checkpointEvery", 1, Integer.MAX_VALUE);

  /** Seconds before the first checkpoint, so that a short run leaves none; 0 if absent. */
  public static final Option<Integer> CHECKPOINT_AFTER =
      whole("checkpointAfter", 0, Integer.MAX_VALUE);

  private final String name;
  private final Function<Object, T> reader;

  @SuppressWarnings("StaticAssignmentInConstructor") // Only the constants above are ever made.
  private Option(String name, Function<Object, T> reader) {
    this.name = name;
    this.reader = reader;
    ALL.put(name, this);
  }

  /** The key in a config file. */
  public String name() {
    return name;
  }

  /** The command-line flag. */
  @Override
  public String toString() {
    return "--" + name.replaceAll("([A-Z])", "-$1").toLowerCase(Locale.ROOT);
  }

  static Option<?> named(String name) {
    Option<?> option = ALL.get(name);
    if (option == null) {
      throw new InputException(
          "There is no option '%s'; use one of %s.", name, String.join(", ", ALL.keySet()));
    }
    return option;
  }

  T read(Object value) {
    try {
      return reader.apply(value);
    } catch (InputException e) {
      throw e.at(this);
    }
  }

  private static Option<Integer> whole(String name, int min, int max) {
    return new Option<>(name, value -> Values.integer(value, min, max));
  }

  private static Option<String> choice(String name, String... choices) {
    return new Option<>(name, value -> Values.oneOf(value, choices));
  }

  private static <E> Option<List<E>> list(String name, Function<Object, E> element) {
    return new Option<>(name, value -> Values.list(value).stream().map(element).toList());
  }
}
