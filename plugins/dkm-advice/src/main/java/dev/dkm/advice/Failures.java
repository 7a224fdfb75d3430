package dev.dkm.advice;

import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Scaling;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Picks;
import dev.dkm.api.spi.advice.OpenModel;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How likely a run is to give a result: one half midway between the nearest run that did and the
 * nearest that did not, and none at the latter. Features count for more where the two kinds of run
 * differ more.
 */
final class Failures {

  /**
   * The power of the distances' ratio. A step a quarter of the way from a failure has a chance of
   * one in 730.
   */
  private static final double SHARPNESS = 6;

  private static final int MOST_RESULTS = 2000;
  private final List<double[]> failed;
  private final List<double[]> worked;
  private final double[] weights;

  /** From the runs' features. */
  Failures(List<double[]> failed, List<double[]> worked) {

    this.failed = failed;
    this.worked = Picks.thin(worked, MOST_RESULTS);
    this.weights =
        IntStream.range(0, failed.isEmpty() ? 0 : failed.get(0).length)
            .mapToDouble(this::weight)
            .toArray();
  }

  double[] logChances(OpenModel model, Dataset data) {
    if (failed.isEmpty()) {
      return new double[data.rows()];
    }
    Matrix x = model.encode(data).features();
    return IntStream.range(0, x.rows())
        .mapToObj(x::row)
        .mapToDouble(
            row ->
                -Math.log1p(Math.pow(nearest(row, worked) / nearest(row, failed), SHARPNESS / 2)))
        .toArray();
  }

  /** By how far the gap between the two means goes beyond chance. */
  private double weight(int feature) {
    Scaling bad = Scaling.of(failed.stream().mapToDouble(row -> row[feature]).toArray());
    Scaling good = Scaling.of(worked.stream().mapToDouble(row -> row[feature]).toArray());
    double gap = Math.pow(bad.mean() - good.mean(), 2);
    double variance = 1e-12 + good.sd() * good.sd() + bad.sd() * bad.sd() + gap / 4;
    return 1 + Math.max(0, failed.size() * gap / variance - 1);
  }

  private double nearest(double[] x, List<double[]> rows) {
    double least = Double.POSITIVE_INFINITY;
    for (double[] row : rows) {
      double sum = 1e-18;
      for (int j = 0; j < x.length; j++) {
        sum += weights[j] * (x[j] - row[j]) * (x[j] - row[j]);
      }
      least = Math.min(least, sum);
    }
    return least;
  }
}
