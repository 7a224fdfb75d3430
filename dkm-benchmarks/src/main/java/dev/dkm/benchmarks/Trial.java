package dev.dkm.benchmarks;

import dev.dkm.advice.AdvicePlugin;
import dev.dkm.api.Options;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A made-up experiment: targets of inputs in the unit cube, and what is asked of them.
 *
 * @param batch the measurements in a round
 * @param asking goals and limits, on the inputs x1, x2 and so on, and the targets y1, y2 and so on
 * @param regret how far some measured targets fall short of the best
 */
record Trial(
    String name,
    int columns,
    int measurements,
    int batch,
    Options asking,
    UnaryOperator<double[]> targets,
    ToDoubleFunction<List<double[]>> regret) {

  /** The one whose first four inputs add up to 1, and whose last is a category, as 0, 1 or 2. */
  static final String MIXTURE = "mixture";

  private static final double[] DEPTHS = {1, 1.2, 3, 3.2};
  private static final double[][] SHARPNESS = {
    {10, 3, 17, 3.5, 1.7, 8},
    {0.05, 10, 17, 0.1, 8, 14},
    {3, 3.5, 1.7, 10, 17, 8},
    {17, 8, 0.05, 10, 0.1, 14}
  };
  private static final double[][] CENTRES = {
    {1312, 1696, 5569, 124, 8283, 5886},
    {2329, 4135, 8307, 3736, 1004, 9991},
    {2348, 1451, 3522, 2883, 3047, 6650},
    {4047, 8828, 8732, 5743, 1091, 381}
  };

  /** For each catalyst, its best recipe and what it loses there. */
  private static final double[][] RECIPES = {
    {0.5, 0.2, 0.2, 0.1, 0.25}, {0.35, 0.45, 0.05, 0.15, 0}, {0.2, 0.3, 0.4, 0.1, 0.15}
  };

  static final List<Trial> ALL =
      List.of(
          new Trial(
              "branin",
              2,
              30,
              1,
              goals(1),
              x -> new double[] {branin(x)},
              ys -> least(ys) - 0.397887),
          new Trial(
              "hartmann",
              6,
              80,
              1,
              goals(1),
              x -> new double[] {hartmann(x)},
              ys -> least(ys) + 3.32237),
          new Trial(
              "branin-currin",
              2,
              34,
              4,
              goals(2).with(AdvicePlugin.SUBJECT_TO, List.of("y1<=18", "y2<=6")),
              x -> new double[] {branin(x), currin(x)},
              ys -> 59.36011874867746 - volume(ys, 18, 6)),
          new Trial(
              "constrained",
              4,
              26,
              4,
              goals(2).with(AdvicePlugin.SUBJECT_TO, List.of("y1<=1.1", "y2<=1.1", "y3<=0")),
              Trial::c2Dtlz2,
              ys ->
                  0.3996406303723544
                      - volume(ys.stream().filter(y -> y[2] <= 0).toList(), 1.1, 1.1)),
          new Trial(MIXTURE, 5, 20, 1, goals(1), x -> new double[] {mixture(x)}, Trial::least));

  /** A random row. */
  double[] draw(Random random) {
    double[] x = random.doubles(columns).toArray();
    if (name.equals(MIXTURE)) {
      double total = Arrays.stream(x, 0, 4).map(Math::log).sum();
      Arrays.setAll(x, j -> j < 4 ? Math.log(x[j]) / total : Math.floor(3 * x[j]));
    }
    return x;
  }

  private static Options goals(int count) {
    return Options.DEFAULTS.with(
        AdvicePlugin.GOALS,
        IntStream.rangeClosed(1, count).mapToObj(k -> "y" + k + "=min").toList());
  }

  private static double least(List<double[]> ys) {
    return ys.stream().mapToDouble(y -> y[0]).min().orElseThrow();
  }

  /** The area that some pairs of targets beat, below a reference point. */
  private static double volume(List<double[]> ys, double first, double second) {
    double volume = 0;
    double lowest = second;
    for (double[] y : ys.stream().sorted(Comparator.comparingDouble(own -> own[0])).toList()) {
      if (y[0] < first && y[1] < lowest) {
        volume += (first - y[0]) * (lowest - y[1]);
        lowest = y[1];
      }
    }
    return volume;
  }

  private static double branin(double[] unit) {
    double a = 15 * unit[0] - 5;
    return Math.pow(15 * unit[1] - 5.1 * a * a / (4 * Math.PI * Math.PI) + 5 * a / Math.PI - 6, 2)
        + 10 * (1 - 1 / (8 * Math.PI)) * Math.cos(a)
        + 10;
  }

  private static double currin(double[] x) {
    double a = x[0];
    return -Math.expm1(-1 / (2 * x[1]))
        * (((2300 * a + 1900) * a + 2092) * a + 60)
        / (((100 * a + 500) * a + 4) * a + 20);
  }

  private static double hartmann(double[] x) {
    return -IntStream.range(0, DEPTHS.length)
        .mapToDouble(
            i ->
                DEPTHS[i]
                    * Math.exp(
                        -IntStream.range(0, x.length)
                            .mapToDouble(
                                j -> SHARPNESS[i][j] * Math.pow(x[j] - CENTRES[i][j] / 1e4, 2))
                            .sum()))
        .sum();
  }

  /**
   * Jain and Deb's C2-DTLZ2: a quarter circle, of which only the ends and the middle are allowed.
   */
  private static double[] c2Dtlz2(double[] x) {
    double radius = 1 + Arrays.stream(x).skip(1).map(value -> (value - 0.5) * (value - 0.5)).sum();
    double a = radius * Math.cos(x[0] * Math.PI / 2);
    double b = radius * Math.sin(x[0] * Math.PI / 2);
    double ends = Math.min((a - 1) * (a - 1) + b * b, (b - 1) * (b - 1) + a * a) - 0.04;
    return new double[] {
      a, b, Math.min(ends, Math.pow(a - Math.sqrt(0.5), 2) + Math.pow(b - Math.sqrt(0.5), 2) - 0.08)
    };
  }

  private static double mixture(double[] x) {
    double[] best = RECIPES[(int) x[4]];
    return 1
        - (1 - best[4])
            * Math.exp(
                -IntStream.range(0, 4)
                    .mapToDouble(j -> (2 + 2 * j) * Math.pow(x[j] - best[j], 2))
                    .sum());
  }
}
