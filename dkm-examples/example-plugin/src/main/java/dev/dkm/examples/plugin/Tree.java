package dev.dkm.examples.plugin;

import dev.dkm.api.math.Matrix;
import java.util.Arrays;
import java.util.random.RandomGenerator;

/**
 * A tree that asks the same question at every node of a level, so that a row's answers spell the
 * number of its leaf.
 *
 * @param questions a row for each level: a feature, and a threshold on it
 * @param leaves a row for each leaf, with a value for each output
 */
record Tree(Matrix questions, Matrix leaves) {
  private static final int DEPTH = 4;
  private static final int TRIES = 32;
  private static final double RATE = 0.08;

  /** Added to a leaf's weight, so that one of few rows moves little. */
  private static final double PRIOR = 3;

  /**
   * Each level takes the best of some random questions, and each leaf a damped Newton step.
   *
   * @param slopes of the log-likelihood, for each row and output
   * @param bends the negatives of its second derivatives
   */
  static Tree grow(double[][] x, double[][] slopes, double[][] bends, RandomGenerator random) {
    int[] leaf = new int[x.length];
    double[][] questions = new double[DEPTH][];
    for (int level = 0; level < DEPTH; level++) {
      double most = -1;
      for (int trial = 0; trial < TRIES; trial++) {
        int feature = random.nextInt(x[0].length);
        double[] question = {feature, x[random.nextInt(x.length)][feature]};
        int[] split = split(leaf, x, question);
        double[][] pull = sums(split, slopes);
        double[][] weight = sums(split, bends);
        double gain =
            Arrays.stream(
                    Matrix.of(
                            pull.length,
                            pull[0].length,
                            (i, j) -> pull[i][j] * pull[i][j] / (weight[i][j] + PRIOR))
                        .toArray())
                .sum();
        if (gain > most) {
          most = gain;
          questions[level] = question;
        }
      }
      leaf = split(leaf, x, questions[level]);
    }
    double[][] pull = sums(leaf, slopes);
    double[][] weight = sums(leaf, bends);
    return new Tree(
        Matrix.of(questions),
        Matrix.of(
            pull.length, pull[0].length, (i, j) -> RATE * pull[i][j] / (weight[i][j] + PRIOR)));
  }

  /** Adds its leaves' values to each row's outputs. */
  void addTo(double[][] outputs, double[][] x) {
    int[] leaf = new int[x.length];
    for (int level = 0; level < questions.rows(); level++) {
      leaf = split(leaf, x, questions.row(level));
    }
    for (int row = 0; row < x.length; row++) {
      for (int j = 0; j < leaves.columns(); j++) {
        outputs[row][j] += leaves.get(leaf[row], j);
      }
    }
  }

  private static int[] split(int[] leaf, double[][] x, double[] question) {
    int[] split = new int[x.length];
    Arrays.setAll(split, row -> 2 * leaf[row] + (x[row][(int) question[0]] > question[1] ? 1 : 0));
    return split;
  }

  private static double[][] sums(int[] leaf, double[][] values) {
    double[][] sums = new double[1 << DEPTH][values[0].length];
    for (int row = 0; row < leaf.length; row++) {
      for (int j = 0; j < values[row].length; j++) {
        sums[leaf[row]][j] += values[row][j];
      }
    }
    return sums;
  }
}
