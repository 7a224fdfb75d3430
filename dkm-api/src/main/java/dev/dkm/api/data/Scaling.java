package dev.dkm.api.data;

import java.util.Arrays;

/** The mean and standard deviation of a column's filled cells. */
public record Scaling(double mean, double sd) {
  public static final Scaling NONE = new Scaling(0, 1);

  /** The sd is exactly 0 for a constant, and neither tiny nor huge values are lost in squaring. */
  public static Scaling of(double[] values) {
    var range = Arrays.stream(values).filter(Double::isFinite).summaryStatistics();
    if (range.getCount() == 0 || range.getMin() == range.getMax()) {
      return new Scaling(range.getCount() == 0 ? 0 : range.getMin(), 0);
    }
    double size = Math.max(-range.getMin(), range.getMax());
    double mean =
        Arrays.stream(values)
            .filter(Double::isFinite)
            .map(value -> value / size)
            .average()
            .orElseThrow();
    double variance =
        Arrays.stream(values)
            .filter(Double::isFinite)
            .map(value -> value / size - mean)
            .map(gap -> gap * gap)
            .average()
            .orElseThrow();
    return new Scaling(mean * size, Math.sqrt(variance) * size);
  }

  /** That of the Gaussian with the same median and quartiles, which outliers do not move. */
  public static Scaling ofBulk(double[] values) {
    double[] sorted = Arrays.stream(values).filter(Double::isFinite).sorted().toArray();
    int n = sorted.length;
    return new Scaling(sorted[n / 2], (sorted[n - 1 - n / 4] - sorted[n / 4]) / 1.349);
  }

  public double encode(double value) {
    return value / sd - mean / sd;
  }

  public double decode(double value) {
    return value * sd + mean;
  }
}
