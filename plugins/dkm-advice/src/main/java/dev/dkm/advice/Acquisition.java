package dev.dkm.advice;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;

/** What measuring a row is worth, given the rows that it has to beat. */
record Acquisition(Wishes wishes, Front front) {

  /**
   * How far below the trade-off's worst scores the hypervolume starts, as a share of their range.
   */
  private static final double MARGIN = 0.1;

  /**
   * With nothing to beat yet, but with the reference point that the goals' own limits give, or else
   * some rows' targets suggest.
   */
  static Acquisition below(Wishes wishes, List<double[]> targets) {
    List<double[]> all = targets.stream().map(wishes::scores).toList();
    List<double[]> best = Front.best(allowedScores(wishes, targets));
    double[] reference = new double[wishes.goals().size()];
    for (int goal = 0; goal < reference.length; goal++) {
      int m = goal;
      double[] sorted = all.stream().mapToDouble(point -> point[m]).sorted().toArray();
      DoubleSummaryStatistics front =
          (best.isEmpty() ? all : best).stream().mapToDouble(point -> point[m]).summaryStatistics();
      // A trade-off of one or two rows has hardly any range of its own.
      double range =
          Math.max(
              front.getMax() - front.getMin(),
              sorted[sorted.length - 1] - sorted[sorted.length / 2]);
      reference[m] = front.getMin() - MARGIN * range - 1e-9 * Math.abs(front.getMin());
      Goal own = wishes.goals().get(m);
      for (Wishes.Range limit : wishes.ranges()) {
        double edge = Math.min(own.score(limit.low()), own.score(limit.high()));
        reference[m] =
            limit.target() == own.target() && Double.isFinite(edge) && reference.length > 1
                ? edge
                : reference[m];
      }
    }
    return new Acquisition(wishes, Front.of(wishes.goals(), reference));
  }

  /** Once rows with these targets have been measured. */
  Acquisition after(List<double[]> targets) {
    return new Acquisition(wishes, front.after(allowedScores(wishes, targets)));
  }

  /**
   * The logarithm of the expected improvement, or of the doubt when exploring, times the chance
   * that the limits hold.
   */
  double logValue(double[] means, double[] sds) {
    return wishes.logChance(means, sds)
        + (wishes.goals().isEmpty()
            ? Math.log(Math.max(Double.MIN_NORMAL, sds[wishes.explored()]))
            : front.logImprovement(means, sds));
  }

  double[] logValues(Beliefs rows) {
    return IntStream.range(0, rows.size())
        .mapToDouble(row -> logValue(rows.means()[row], rows.sds()[row]))
        .toArray();
  }

  private static List<double[]> allowedScores(Wishes wishes, List<double[]> targets) {
    return targets.stream().filter(wishes::allows).map(wishes::scores).toList();
  }
}
