package dev.dkm.advice;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The scores above a reference point that no measured row beats in every goal, as disjoint boxes.
 * With one goal that is all above the best. Immutable.
 */
final class Front {

  /**
   * With many goals the boxes multiply. Beyond so many, further rows are passed over, which
   * overstates improvements a little.
   */
  private static final int MOST_BOXES = 4000;

  private final List<Goal> goals;

  /** The reference point, and then the rows that have cut a box. */
  private final List<double[]> points;

  /** For each goal, the points at a box's lower and upper edge; -1 for no edge. */
  private final List<int[]> boxes;

  private Front(List<Goal> goals, List<double[]> points, List<int[]> boxes) {
    this.goals = goals;
    this.points = points;
    this.boxes = boxes;
  }

  /** Before any row is measured. */
  static Front of(List<Goal> goals, double[] reference) {
    return new Front(
        goals,
        List.of(reference),
        List.of(IntStream.range(0, 2 * goals.size()).map(edge -> -(edge % 2)).toArray()));
  }

  /** Without what some more rows beat. */
  Front after(List<double[]> scores) {
    Front front = this;
    for (double[] point : best(scores)) {
      front = front.with(point);
    }
    return front;
  }

  /** Those that no other beats, falling in the first goal. */
  static List<double[]> best(List<double[]> scores) {
    List<double[]> best = new ArrayList<>();
    scores.stream()
        .sorted((a, b) -> Arrays.compare(b, a))
        .forEachOrdered(
            point -> {
              if (best.stream().noneMatch(other -> covers(other, point))) {
                best.add(point);
              }
            });
    return best;
  }

  /** Whether one point is at least as good as another in every goal. */
  static boolean covers(double[] one, double[] other) {
    return IntStream.range(0, one.length).allMatch(m -> one[m] >= other[m]);
  }

  private Front with(double[] point) {
    Predicate<int[]> isCut =
        box -> IntStream.range(0, point.length).allMatch(m -> points.get(box[2 * m])[m] < point[m]);
    if (boxes.size() > MOST_BOXES || boxes.stream().noneMatch(isCut)) {
      return this;
    }
    List<int[]> left = new ArrayList<>();
    for (int[] box : boxes) {
      if (!isCut.test(box)) {
        left.add(box);
        continue;
      }
      int[] rest = box.clone();
      for (int m = 0; m < point.length; m++) {
        if (rest[2 * m + 1] < 0 || points.get(rest[2 * m + 1])[m] > point[m]) {
          int[] above = rest.clone();
          above[2 * m] = points.size();
          rest[2 * m + 1] = points.size();
          left.add(above);
        }
      }
    }
    return new Front(goals, Stream.concat(points.stream(), Stream.of(point)).toList(), left);
  }

  /**
   * The logarithm of the volume that a row is expected to add, given its targets as independent
   * Gaussians.
   */
  double logImprovement(double[] means, double[] sds) {
    double[][] excess = new double[goals.size()][points.size()];
    double scale = 0;
    for (int m = 0; m < goals.size(); m++) {
      Goal goal = goals.get(m);
      double[] own = excess[m];
      for (int k = goals.size() == 1 ? own.length - 1 : 0; k < own.length; k++) {
        own[k] = goal.logExcess(means[goal.target()], sds[goal.target()], points.get(k)[m]);
      }
      if (goals.size() == 1) {
        return own[own.length - 1];
      }
      double largest = own[0];
      Arrays.setAll(own, k -> Math.exp(own[k] - largest));
      scale += largest;
    }
    double sum = Double.MIN_NORMAL;
    for (int[] box : boxes) {
      double volume = 1;
      for (int m = 0; m < excess.length; m++) {
        volume *=
            Math.max(
                0, excess[m][box[2 * m]] - (box[2 * m + 1] < 0 ? 0 : excess[m][box[2 * m + 1]]));
      }
      sum += volume;
    }
    return scale + Math.log(sum);
  }
}
