package dev.dkm.series.internal.state;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How well one setting suits each view of each series, with the series' own scale integrated out.
 */
final class Evidence {

  /** A series with fewer steps takes part of its scale from the others. */
  private static final int FEW = 8;

  /** The least variance, in a series' unit, which keeps a constant one finite. */
  private static final double LEAST = 1e-20;

  /** The variance that is assumed if no series shows one. */
  private static final double UNKNOWN = 0.1;

  /**
   * The latest errors' share of a forecast's scale. They reach back by so many times the root of
   * the length.
   */
  private static final double LATELY = 0.7;

  private static final double REACH = 3;

  /**
   * The price of a line that is fitted: Schwarz's, for two numbers and each logarithm of the
   * points.
   */
  private static final double FITTED = 1;

  /** By series and then view. */
  private final double[] logs;

  private final double[] scales;
  private final int[] counts;

  /** The scale of the latest errors, over that of all. */
  private final double[] lately;

  /**
   * A series in one view.
   *
   * @param jacobian the logarithm of the view's slope, summed over the points, less the price of
   *     anything that it has fitted
   */
  @SuppressWarnings("ArrayRecordComponent") // Nothing changes them once they are made.
  record Column(int place, double[] values, double jacobian) {
    static Column of(Batch batch, Batch.Part part, int view) {
      return new Column(
          part.series() * Track.VIEWS + view,
          batch.values(part, view),
          ((view & Track.LOGGED) == 0
                  ? 0
                  : -IntStream.range(part.from() + 1, part.to())
                      .mapToDouble(t -> part.track().seen(t, view))
                      .sum())
              - ((view & Track.STRAIGHT) == 0 ? 0 : FITTED * Math.log(part.to() - part.from())));
    }
  }

  Evidence(int series) {
    logs = new double[series * Track.VIEWS];
    scales = new double[logs.length];
    counts = new int[logs.length];
    lately = new double[logs.length];
    Arrays.fill(logs, Double.NEGATIVE_INFINITY);
  }

  /** The first point only sets the level. */
  void add(Filter filter, List<Column> columns) {
    double[] variances = filter.variances;
    double keep = 1 - 1 / (REACH * Math.sqrt(variances.length));
    double volume = 0;
    double weight = 0;
    for (int t = 1; t < variances.length; t++) {
      volume += Math.log(variances[t]);
      weight = keep * weight + 1;
    }
    for (Column column : columns) {
      double[] expected = filter.expected(column.values);
      double all = 0;
      double recent = 0;
      for (int t = 1; t < variances.length; t++) {
        double square =
            (column.values[t] - expected[t]) * (column.values[t] - expected[t]) / variances[t];
        all += square;
        recent = keep * recent + square;
      }
      counts[column.place] = variances.length - 1;
      scales[column.place] = all / Math.max(1, variances.length - 1);
      lately[column.place] = all > 0 ? recent / weight / scales[column.place] : 1;
      logs[column.place] = column.jacobian - volume / 2;
    }
  }

  /** Ends the adding. A short series' scale has an inverse-gamma prior around the others'. */
  void pool() {
    double sum = 0;
    double weight = 0;
    for (int i = 0; i < logs.length; i += Track.VIEWS) {
      double own = scales[i] > LEAST ? Math.min(counts[i], FEW) : 0;
      sum += own * Math.log(scales[i] + LEAST);
      weight += own;
    }
    double usual = weight > 0 ? Math.exp(sum / weight) : UNKNOWN;
    for (int i = 0; i < logs.length; i++) {
      double lent = Math.max(0, FEW - counts[i]) / 2.0;
      scales[i] = (counts[i] * scales[i] + lent * usual) / (counts[i] + lent) + LEAST;
      logs[i] += (lent * Math.log(usual) - (counts[i] + lent) * Math.log(scales[i])) / 2;
    }
  }

  /** The log marginal likelihood, up to a constant for each series. */
  double log(int series, int view) {
    return logs[series * Track.VIEWS + view];
  }

  /** What the setting's variances are multiplied by. */
  double scale(int series, int view) {
    return scales[series * Track.VIEWS + view]
        * (1 - LATELY + LATELY * lately[series * Track.VIEWS + view]);
  }

  /** The steps that a series is judged on. */
  int count(int series) {
    return counts[series * Track.VIEWS];
  }
}
