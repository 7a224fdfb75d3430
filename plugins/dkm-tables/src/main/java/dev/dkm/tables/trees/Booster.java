package dev.dkm.tables.trees;

import dev.dkm.api.Task;
import dev.dkm.api.math.Densities;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.api.spi.learner.Schema;
import dev.dkm.tables.column.Rounded;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Grows a forest, in which each tree takes a damped Newton step on a Gaussian's or a softmax's
 * log-likelihood.
 */
final class Booster {
  static final String NOISE = "noise";

  private static final int MOST_ROWS = 50_000;

  /** The share of the rows that a tree learns from. */
  private static final double BAG = 0.8;

  /**
   * The share of the schedule in which trees alone explain whatever other columns can, since that
   * also holds for a value that is new.
   */
  private static final double TREES_ALONE = 0.2;

  private final Rows rows;
  private final boolean classes;
  private final int width;
  private final long seed;
  private final double rate;
  private final Forest forest;
  private final List<BinnedColumn> columns;
  private final Questions questions;
  private final List<LevelEffects> levels;

  /** These are for each row and output. */
  private final double[] targets;

  private final double[] weights;
  private final double[] outputs;
  private final double[] slopes;
  private final double[] bends;

  Booster(Schema schema, Rows all, long seed, double rate, Map<String, Matrix> start) {
    long most = Math.max(MOST_ROWS, LevelEffects.rowsWanted(all));
    this.rows =
        new Rounded(
            all.size() <= most
                ? all
                : all.select(
                    Arrays.copyOf(
                        KeyedRandom.of(seed, "rows").permutation(all.size()), (int) most)));
    this.classes = schema.task() == Task.CLASSIFICATION;
    this.width = width(schema);
    this.seed = seed;
    this.rate = rate;
    this.forest = new Forest(start);
    this.columns = BinnedColumn.of(rows);
    this.questions = new Questions(columns, rows.size());
    this.levels = LevelEffects.of(rows, width, start);
    this.targets = new double[rows.size() * width];
    this.weights = new double[targets.length];
    this.outputs = new double[targets.length];
    this.slopes = new double[targets.length];
    this.bends = new double[targets.length];
    for (int at = 0; at < targets.length; at++) {
      double y =
          classes
              ? (rows.target(at / width, 0) == at % width + schema.outputs() - width ? 1 : 0)
              : rows.target(at / width, at % width);
      targets[at] = Double.isNaN(y) ? 0 : y;
      weights[at] = Double.isNaN(y) ? 0 : rows.weight(at / width);
    }
    IntStream.rangeClosed(0, (rows.size() - 1) / Forest.TILE)
        .forEach(tile -> forest.addTo(outputs, rows, tile));
  }

  /** The outputs of a tree. Two classes have one, which is the second's logit. */
  static int width(Schema schema) {
    return schema.task() == Task.CLASSIFICATION && schema.outputs() == 2 ? 1 : schema.outputs();
  }

  /** Turns one row's outputs into its probabilities, in place. */
  static double[] probabilities(double[] logits) {
    if (logits.length > 1) {
      return Densities.softmax(logits);
    }
    logits[0] = 1 / (1 + StrictMath.exp(-logits[0]));
    return logits;
  }

  /** Adds a tree at a share of the schedule, and returns the mean squared error before it. */
  double grow(long step, double done) {
    KeyedRandom random = KeyedRandom.of(KeyedRandom.key(seed, step), "tree");
    if (done > TREES_ALONE && !levels.isEmpty()) {
      differentiate(() -> 1);
      levels.forEach(
          own -> own.step(slopes, bends, 1.0 / (levels.size() + (classes ? 1 : 0)), classes));
    }
    double loss = differentiate(() -> random.nextDouble() < BAG ? 1 : 0);
    double[] pulls = pulls(random);

    int[] leaves = new int[rows.size()];
    double[] asked = new double[2 * Forest.DEPTH];
    for (int level = 0; level < Forest.DEPTH && !columns.isEmpty(); level++) {
      Questions.Question best = questions.best(leaves, 1 << level, pulls, random);

      asked[2 * level] = best.column().feature();
      asked[2 * level + 1] = questions.ask(best, rows, leaves, 1 << level, pulls);
    }
    double[] values = values(leaves);
    Forest.add(values, leaves, outputs, 0);
    forest.add(asked, values);
    return loss;
  }

  /** The forest so far, and each output's mean squared error. */
  Map<String, Matrix> weights() {
    Map<String, Matrix> all = new HashMap<>(forest.weights());
    levels.forEach(own -> all.putAll(own.weights()));
    double[] fitted = fitted();
    double[] squares = new double[width];
    double[] totals = new double[width];
    for (int at = 0; at < targets.length; at++) {
      squares[at % width] += weights[at] * Math.pow(targets[at] - fitted[at], 2);
      totals[at % width] += weights[at];
    }
    all.put(
        NOISE,
        Matrix.of(1, width, (i, j) -> 1e-8 + squares[j] / Math.max(Double.MIN_NORMAL, totals[j])));
    return all;
  }

  /** Effects are summed anew each time, so that a resumed run has the same bits. */
  private double[] fitted() {
    double[] all = levels.isEmpty() ? outputs : outputs.clone();
    levels.forEach(own -> own.addTo(all));
    return all;
  }

  private double differentiate(DoubleSupplier shares) {
    double[] fitted = fitted();
    double[] mean = new double[width];
    double loss = 0;
    for (int first = 0; first < targets.length; first += width) {
      System.arraycopy(fitted, first, mean, 0, width);
      if (classes) {
        probabilities(mean);
      }
      double taken = shares.getAsDouble();
      for (int j = 0, at = first; j < width; j++, at++) {
        double error = targets[at] - mean[j];
        slopes[at] = taken * weights[at] * error;
        bends[at] = taken * weights[at] * (classes ? mean[j] * (1 - mean[j]) : 1);
        loss += error * error;
      }
    }
    return loss / rows.size();
  }

  /**
   * The slope and curvature along one random direction among the outputs, so that finding questions
   * costs no more for many of them.
   */
  private double[] pulls(KeyedRandom random) {
    double[] direction = DoubleStream.generate(random::nextGaussian).limit(width).toArray();
    double length = Arrays.stream(direction).map(entry -> entry * entry).sum();
    double[] pulls = new double[2 * rows.size()];
    for (int j = 0; j < width; j++) {
      double along = direction[j] / Math.sqrt(length);
      for (int row = 0; row < rows.size(); row++) {
        pulls[2 * row] += along * slopes[row * width + j];
        pulls[2 * row + 1] += along * along * bends[row * width + j];
      }
    }
    return pulls;
  }

  /** In float32, which halves the model's file. */
  private double[] values(int[] leaves) {
    double[] values = new double[Forest.LEAVES * width];
    double[] curvatures = new double[values.length];
    for (int row = 0; row < leaves.length; row++) {
      for (int j = 0; j < width; j++) {
        values[leaves[row] * width + j] += slopes[row * width + j];
        curvatures[leaves[row] * width + j] += bends[row * width + j];
      }
    }
    Arrays.setAll(values, at -> (float) (rate * values[at] / (curvatures[at] + Questions.PRIOR)));
    return values;
  }
}
