package dev.dkm.tables.trees;

import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.learner.Rows;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * What each value of an indexed column adds to the trees' outputs. The effects have a Gaussian
 * prior, whose variance follows them by expectation-maximisation.
 */
final class LevelEffects {
  private static final String EFFECTS = "effects";
  private static final String DOUBTS = "doubts";

  /** The prior's variance, and then the noise's. */
  private static final String VARIANCES = "variances";

  /** With more values than this for each row, too few repeat to tell an effect from noise. */
  private static final double MOST_VALUES = 0.7;

  private static final int ROWS_PER_VALUE = 20;

  private final int feature;
  private final int width;
  private final int[] levels;
  private final double[] effects;
  private final double[] doubts;
  private final double[] variances;

  private LevelEffects(int feature, int width, int[] levels, Map<String, Matrix> start) {
    this.feature = feature;
    this.width = width;
    this.levels = levels;
    this.effects =
        start
            .getOrDefault(EFFECTS + feature, Matrix.filled(Ints.max(levels) + 1, width, 0))
            .toArray();
    this.doubts =
        start
            .getOrDefault(DOUBTS + feature, Matrix.filled(Ints.max(levels) + 1, width, 0))
            .toArray();
    this.variances =
        start.getOrDefault(VARIANCES + feature, Matrix.of(new double[] {0.1, 1})).toArray();
  }

  /** Those of each column whose values repeat, for so many outputs. */
  static List<LevelEffects> of(Rows rows, int width, Map<String, Matrix> start) {
    List<Feature> features =
        rows.columns().stream().flatMap(column -> column.features().stream()).toList();
    double[] row = new double[rows.width()];
    return IntStream.range(0, features.size())
        .filter(j -> features.get(j).role() == Feature.Role.INDEX)
        .mapToObj(
            j ->
                new LevelEffects(
                    j,
                    width,
                    IntStream.range(0, rows.size())
                        .map(
                            i -> {
                              rows.features(i, row);
                              return Feature.toIndex(row[j]);
                            })
                        .toArray(),
                    start))
        .filter(own -> IntStream.of(own.levels).distinct().count() < MOST_VALUES * rows.size())
        .toList();
  }

  /** The rows that it takes to see each value of any column that repeats a good few times. */
  static long rowsWanted(Rows rows) {
    return rows.columns().stream()
            .mapToLong(column -> column.values().size())
            .filter(count -> count < MOST_VALUES * rows.size())
            .max()
            .orElse(0)
        * ROWS_PER_VALUE;
  }

  /**
   * Adds the effects among some weights to the outputs of any rows, and their variances to the
   * doubts.
   */
  static void addTo(double[] outputs, double[] doubts, Rows rows, Map<String, Matrix> weights) {
    double[] row = new double[rows.width()];
    Maps.filterKeys(weights, name -> name.startsWith(EFFECTS))
        .forEach(
            (name, effects) -> {
              int feature = Integer.parseInt(name.substring(EFFECTS.length()));
              Matrix left = Objects.requireNonNull(weights.get(DOUBTS + feature));
              double prior = Objects.requireNonNull(weights.get(VARIANCES + feature)).get(0, 0);
              for (int i = 0; i < rows.size(); i++) {
                rows.features(i, row);
                int level = Feature.toIndex(row[feature]);
                for (int j = 0, at = i * effects.columns(); j < effects.columns(); j++, at++) {
                  outputs[at] += level < effects.rows() ? effects.get(level, j) : 0;
                  doubts[at] += level < effects.rows() ? left.get(level, j) : prior;
                }
              }
            });
  }

  /** Adds them to the outputs of the training rows. */
  void addTo(double[] outputs) {
    for (int row = 0; row < levels.length; row++) {
      for (int j = 0; j < width; j++) {
        outputs[row * width + j] += effects[levels[row] * width + j];
      }
    }
  }

  /**
   * Takes a share of a Newton step, given each row's slopes and curvatures. Classes have no noise
   * to learn.
   */
  void step(double[] slopes, double[] bends, double share, boolean classes) {
    double[] pulls = new double[effects.length];
    double[] curvatures = new double[effects.length];
    double squares = 0;
    int filled = 0;
    for (int at = 0; at < slopes.length; at++) {
      int place = levels[at / width] * width + at % width;
      pulls[place] += slopes[at];
      curvatures[place] += bends[at];
      squares += bends[at] > 0 ? slopes[at] * slopes[at] / bends[at] : 0;
      filled += bends[at] > 0 ? 1 : 0;
    }
    double prior = variances[1] / variances[0];
    double moments = 0;
    int seen = 0;
    for (int at = 0; at < effects.length; at++) {
      doubts[at] = variances[1] / (curvatures[at] + prior);
      if (curvatures[at] > 0) {
        moments += effects[at] * effects[at] + doubts[at];
        squares += curvatures[at] * doubts[at];
        seen++;
        effects[at] += share * (pulls[at] - prior * effects[at]) / (curvatures[at] + prior);
      }
    }
    variances[0] = Math.max(1e-8, moments / Math.max(1, seen));
    variances[1] = classes ? 1 : Math.max(1e-8, squares / Math.max(1, filled));
  }

  Map<String, Matrix> weights() {
    return Map.of(
        EFFECTS + feature,
        Matrix.of(effects.length / width, width, effects),
        DOUBTS + feature,
        Matrix.of(effects.length / width, width, doubts),
        VARIANCES + feature,
        Matrix.of(variances));
  }
}
