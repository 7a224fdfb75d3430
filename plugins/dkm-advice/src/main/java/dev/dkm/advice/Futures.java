package dev.dkm.advice;

import dev.dkm.api.math.Densities;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Pivots;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Ways in which some rows may turn out, and what the others are worth in each. With one goal there
 * is one, in which each row has its mean. With several they are joint draws, since noise decides
 * which rows are on the trade-off (Daulton et al. 2021).
 */
final class Futures {
  private static final int DRAWS = 16;
  private final Map<Integer, Pivots> doubts = new TreeMap<>();
  private final Random random;
  private final int targets;

  /** By future, row and target. */
  private final double[][][] means;

  private final Acquisition[] worth;

  /** The covariances are between the rows, for each target. */
  Futures(Acquisition start, Beliefs rows, Map<Integer, Matrix> covariances, Random random) {
    this.random = random;
    this.targets = rows.means()[0].length;
    covariances.forEach((target, covariance) -> doubts.put(target, new Pivots(covariance)));
    worth = new Acquisition[start.wishes().goals().size() > 1 ? DRAWS : 1];
    Arrays.fill(worth, start);
    means =
        Stream.of(worth)
            .map(each -> Stream.of(rows.means()).map(double[]::clone).toArray(double[][]::new))
            .toArray(double[][][]::new);
  }

  /** Whether there are several goals. */
  boolean tradesOff() {
    return worth.length > 1;
  }

  /** Takes a row for measured, which removes the doubt around it. */
  void measure(int row) {
    doubts.forEach(
        (target, doubt) -> {
          double[] moves = doubt.condition(row);
          // Draws come in opposite pairs, so that their mean is right.
          for (int future = 0; future + 1 < means.length; future += 2) {
            double z = random.nextGaussian();
            for (int i = 0; i < moves.length; i++) {
              means[future][i][target] += z * moves[i];
              means[future + 1][i][target] -= z * moves[i];
            }
          }
        });
    Arrays.setAll(worth, future -> worth[future].after(List.of(means[future][row])));
  }

  /** As {@link Acquisition#logValue}, on average. */
  double logValue(int row) {
    double[] sds = new double[targets];
    doubts.forEach((target, doubt) -> sds[target] = Math.sqrt(doubt.variance(row)));
    return Densities.logSumExp(
            IntStream.range(0, worth.length)
                .mapToDouble(future -> worth[future].logValue(means[future][row], sds))
                .toArray())
        - Math.log(worth.length);
  }
}
