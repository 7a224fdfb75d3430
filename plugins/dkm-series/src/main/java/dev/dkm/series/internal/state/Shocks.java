package dev.dkm.series.internal.state;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hipparchus.linear.LUDecomposition;
import org.hipparchus.linear.MatrixUtils;
import org.hipparchus.linear.RealMatrix;

/**
 * Finds a series' outliers and shifts of level one at a time, by de Jong and Penzer's statistics,
 * and measures them together by generalised least squares.
 */
final class Shocks {

  /**
   * In robust standard deviations, for a series of 60 points. A longer one has more chances to
   * reach them.
   */
  private static final double OUTLIER = 4;

  private static final double SHIFT = 5;

  /** One that other shocks or a better setting bring below this is none. */
  private static final double KEPT = 3;

  /** The most that one search adds, and at most one in so many points. */
  private static final int MOST = 20;

  private static final int RAREST = 10;
  private static final int LONGEST_SPELL = 400;

  /**
   * From so many spells of outliers, and this share of the points, they are how the series behaves.
   */
  private static final int FEW = 6;

  private static final double USUAL = 0.03;

  private final Smoother smoother;
  private final double[] values;

  /** For each, what the smoother makes of one of size 1. */
  private final Map<Event, Smoother.Pass> events = new LinkedHashMap<>();

  private record Event(int step, boolean lasting) {
    double score(Smoother.Pass pass) {
      return (lasting ? pass.jumps() : pass.fits())[step];
    }

    IntStream steps(int count) {
      return IntStream.range(step, lasting ? count : step + 1);
    }
  }

  private record Finding(Event event, double size, double deviations) {}

  /** The events, and the series without them. */
  private record Fit(List<Finding> findings, Smoother.Pass rest) {}

  private Shocks(Smoother smoother, double[] values) {
    this.smoother = smoother;
    this.values = values;
  }

  /**
   * The part has no shocks taken out, and the search starts from some that were found before. Every
   * step of the smoother must be measured.
   */
  static List<Shock> find(
      Batch batch, Smoother smoother, Batch.Part part, int view, List<Shock> before) {
    double[] own = part.track().values();
    // What mostly stands still, such as the sales of something rarely sold, consists of its spikes.
    if (own.length <= RAREST
        || 2 * IntStream.range(1, own.length).filter(t -> own[t] == own[t - 1]).count()
            > own.length) {
      return List.of();
    }
    Shocks search = new Shocks(smoother, batch.values(part, view));
    before.forEach(shock -> search.add(new Event(shock.place() - part.from(), shock.lasting())));
    boolean logged = (view & Track.LOGGED) != 0;
    List<Shock> found =
        search.run().stream()
            .map(
                shock ->
                    new Shock(
                        part.from() + shock.event.step,
                        shock.event.lasting,
                        logged,
                        shock.size * (logged ? 1 : part.track().unit())))
            .toList();
    boolean usual =
        Shock.spells(found.stream().filter(shock -> !shock.lasting()).toList())
            >= Math.min(MOST, Math.max(FEW, USUAL * search.values.length));
    return found.stream().filter(shock -> shock.lasting() || !usual).toList();
  }

  private List<Finding> run() {
    Fit fit = fit();
    for (int round = 0; round < Math.min(MOST, values.length / RAREST); round++) {
      Optional<Finding> worst =
          Stream.concat(suspects(false, fit.rest), suspects(true, fit.rest))
              .max(Comparator.comparingDouble(Finding::deviations));
      if (worst.isEmpty()) {
        break;
      }
      add(worst.get().event);
      fit = fit();
    }
    if (joinsShifts(fit.findings)) {
      fit = fit();
    }
    double least = KEPT * usual(deviations(false, fit.rest));
    return events
            .keySet()
            .removeAll(
                fit.findings.stream()
                    .filter(found -> found.deviations < least)
                    .map(Finding::event)
                    .toList())
        ? fit().findings
        : fit.findings;
  }

  private void add(Event event) {
    double[] unit = new double[values.length];
    event.steps(unit.length).forEach(t -> unit[t] = 1);
    events.put(event, smoother.pass(unit));
  }

  private Fit fit() {
    Smoother.Pass whole = smoother.pass(values);
    if (events.isEmpty()) {
      return new Fit(List.of(), whole);
    }
    List<Event> all = List.copyOf(events.keySet());
    RealMatrix precision =
        MatrixUtils.createRealMatrix(
            events.values().stream()
                .map(pass -> all.stream().mapToDouble(event -> event.score(pass)).toArray())
                .toArray(double[][]::new));
    // Two neighbouring shifts can make up an outlier.
    IntStream.range(0, all.size()).forEach(k -> precision.multiplyEntry(k, k, 1 + 1e-9));
    RealMatrix covariance = new LUDecomposition(precision, 0).getSolver().getInverse();
    double[] sizes =
        covariance.operate(all.stream().mapToDouble(event -> event.score(whole)).toArray());
    double[] rest = values.clone();
    IntStream.range(0, sizes.length)
        .forEach(k -> all.get(k).steps(rest.length).forEach(t -> rest[t] -= sizes[k]));
    return new Fit(
        IntStream.range(0, sizes.length)
            .mapToObj(
                k ->
                    new Finding(
                        all.get(k),
                        sizes[k],
                        Math.abs(sizes[k]) / Math.sqrt(covariance.getEntry(k, k))))
            .toList(),
        smoother.pass(rest));
  }

  /**
   * Makes outliers of the steps between the two largest shifts, if the second soon undid the first,
   * as when a closure ends.
   */
  private boolean joinsShifts(List<Finding> findings) {
    List<Finding> shifts =
        findings.stream()
            .filter(found -> found.event.lasting)
            .sorted(Comparator.comparingDouble(found -> -Math.abs(found.size)))
            .limit(2)
            .toList();
    int[] ends = shifts.stream().mapToInt(shift -> shift.event.step).sorted().toArray();
    if (ends.length < 2
        || shifts.get(1).size / shifts.get(0).size > -0.5
        || ends[1] - ends[0] > Math.min(LONGEST_SPELL, values.length / 5)) {
      return false;
    }
    events
        .keySet()
        .removeIf(event -> event.lasting && event.step >= ends[0] && event.step <= ends[1]);
    IntStream.range(ends[0], ends[1]).forEach(t -> add(new Event(t, false)));
    return true;
  }

  /** Nothing tells which kind the latest point is, so the filter is left to weigh it. */
  private Stream<Finding> suspects(boolean lasting, Smoother.Pass pass) {
    double[] z = deviations(lasting, pass);
    double bar =
        usual(z)
            * (lasting ? SHIFT : OUTLIER)
            * Math.max(1, 0.4 + 0.6 * Math.log(z.length) / Math.log(60));
    return IntStream.range(lasting ? 2 : 0, z.length - 1)
        .filter(t -> z[t] > bar)
        .mapToObj(t -> new Finding(new Event(t, lasting), 0, z[t]));
  }

  private double[] deviations(boolean lasting, Smoother.Pass pass) {
    double[] precisions = lasting ? smoother.jumpPrecisions : smoother.spreads;
    return IntStream.range(0, values.length)
        .mapToDouble(
            t -> Math.abs((lasting ? pass.jumps() : pass.fits())[t]) / Math.sqrt(precisions[t]))
        .toArray();
  }

  /**
   * A standard deviation from so high a quantile that what happens every few points is no shock.
   */
  private double usual(double[] deviations) {
    double[] sorted =
        IntStream.range(0, deviations.length)
            .filter(t -> events.isEmpty() || !events.containsKey(new Event(t, false)))
            .mapToDouble(t -> deviations[t])
            .sorted()
            .toArray();
    return Math.max(1e-9, sorted[(int) (0.85 * sorted.length)] / 1.44);
  }
}
