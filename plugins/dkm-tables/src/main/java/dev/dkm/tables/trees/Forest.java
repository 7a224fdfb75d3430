package dev.dkm.tables.trees;

import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.learner.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Trees that each ask the same question at every node of a level, so that a row's answers spell the
 * number of its leaf. Their leaves' values add up.
 */
final class Forest {
  static final int DEPTH = 6;
  static final int LEAVES = 1 << DEPTH;

  private static final String QUESTIONS = "questions";
  private static final String VALUES = "values";

  /** The rows that go through the trees together. */
  static final int TILE = 256;

  /** For each tree and level, a feature and then the value that it may exceed. */
  private final List<double[]> questions;

  /** For each tree, leaf and output. */
  private final List<double[]> values;

  /** With the trees among some weights, if there are any. */
  Forest(Map<String, Matrix> weights) {
    questions = rows(weights.get(QUESTIONS));
    values = rows(weights.get(VALUES));
  }

  void add(double[] asked, double[] leaves) {
    questions.add(asked);
    values.add(leaves);
  }

  Map<String, Matrix> weights() {
    return Map.of(
        QUESTIONS,
        Matrix.of(questions.toArray(double[][]::new)),
        VALUES,
        Matrix.of(values.toArray(double[][]::new)));
  }

  /** Adds the trees' outputs, in their order, to those of one tile of the rows. */
  void addTo(double[] outputs, Rows rows, int tile) {
    int first = tile * TILE;
    int[] leaves = new int[Math.min(TILE, rows.size() - first)];
    double[] row = new double[rows.width()];
    int[][] x = new int[row.length][leaves.length];
    for (int i = 0; i < leaves.length; i++) {
      rows.features(first + i, row);
      for (int j = 0; j < row.length; j++) {
        x[j][i] = ordered(row[j]);
      }
    }
    for (int tree = 0; tree < questions.size(); tree++) {
      double[] asked = questions.get(tree);
      Arrays.fill(leaves, 0);
      for (int level = 0; level < DEPTH; level++) {
        ask(x[(int) asked[2 * level]], ordered(asked[2 * level + 1]), leaves);
      }
      add(values.get(tree), leaves, outputs, first);
    }
  }

  /** Adds one tree's outputs to those of the rows from one on. */
  static void add(double[] values, int[] leaves, double[] outputs, int first) {
    int width = values.length / LEAVES;
    for (int j = 0; j < width; j++) {
      for (int i = 0; i < leaves.length; i++) {
        outputs[(first + i) * width + j] += values[leaves[i] * width + j];
      }
    }
  }

  /**
   * By the sign's bit, which the JIT vectorises. A branch would be mispredicted for half of the
   * rows.
   */
  private static void ask(int[] x, int cut, int[] leaves) {
    for (int i = 0; i < leaves.length; i++) {
      leaves[i] =
          (leaves[i] << 1) | ((((cut ^ x[i]) & cut) | (~(cut ^ x[i]) & (cut - x[i]))) >>> 31);
    }
  }

  /** A whole number that rises with the value in float32. */
  private static int ordered(double value) {
    int bits = Float.floatToRawIntBits((float) value + 0f);
    return bits ^ ((bits >> 31) >>> 1);
  }

  private static List<double[]> rows(@Nullable Matrix matrix) {
    return matrix == null
        ? new ArrayList<>()
        : new ArrayList<>(IntStream.range(0, matrix.rows()).mapToObj(matrix::row).toList());
  }
}
