package dev.dkm.api.math;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/**
 * The cycles of y along x, which need not be evenly spaced. After a trend, it takes the sinusoid
 * that explains most (the peak of Lomb and Scargle's periodogram), subtracts that, and repeats.
 */
public final class Periodogram {
  private static final int TREND_DEGREE = 3;
  private static final int MOST_PEAKS = 5;
  private static final int OVERSAMPLING = 5;
  private static final int MOST_FREQUENCIES = 40_000;
  private static final int FEWEST_CYCLES = 2;

  /**
   * The frequencies on either side, in units of resolution, whose median power is a peak's
   * background.
   */
  private static final int NEIGHBOURS = 12;

  /** How often noise alone may show a cycle. */
  private static final double FALSE_ALARMS = 0.001;

  /** From 0 to 1. */
  private final double[] x;

  private final double[] rest;
  private final double span;

  /** In cycles over the span, the strongest first. */
  private final List<Double> peaks = new ArrayList<>();

  private int clear;

  public Periodogram(double[] at, double[] y) {
    double[] sorted = Arrays.stream(at).distinct().sorted().toArray();
    span = sorted.length > 1 ? sorted[sorted.length - 1] - sorted[0] : 1;
    x = Arrays.stream(at).map(value -> (value - sorted[0]) / span).toArray();
    rest = y.clone();
    double[] gaps =
        IntStream.range(1, sorted.length)
            .mapToDouble(i -> sorted[i] - sorted[i - 1])
            .sorted()
            .toArray();
    int count =
        gaps.length == 0
            ? 0
            : (int) Math.min(MOST_FREQUENCIES, OVERSAMPLING * span / gaps[gaps.length / 2] / 2);
    List<double[]> basis = new ArrayList<>();
    IntStream.rangeClosed(0, TREND_DEGREE)
        .forEach(power -> remove(value -> Math.pow(value - 0.5, power), basis));
    for (int first = FEWEST_CYCLES * OVERSAMPLING; first < count && peaks.size() < MOST_PEAKS; ) {
      double[] power = powers(0, 1.0 / OVERSAMPLING, count);
      // Slow drift has much power and no peak, so a clear peak comes before a high one.
      double threshold = Math.log(count / FALSE_ALARMS) / Math.log(2);
      List<Integer> highest =
          IntStream.range(first, count)
              .filter(k -> power[k] >= power[k - 1] && (k + 1 == count || power[k] >= power[k + 1]))
              .boxed()
              .sorted(Comparator.comparingDouble(k -> -power[k]))
              .limit(50)
              .toList();
      Optional<Integer> standing =
          highest.stream().filter(k -> power[k] > threshold * background(power, k)).findFirst();
      clear += standing.isPresent() && clear == peaks.size() ? 1 : 0;
      double frequency = refined(standing.or(() -> highest.stream().findFirst()).orElse(first));
      peaks.add(frequency);
      remove(value -> StrictMath.cos(2 * Math.PI * frequency * value), basis);
      remove(value -> StrictMath.sin(2 * Math.PI * frequency * value), basis);
    }
  }

  /** The periods of all peaks, the strongest first. */
  public List<Double> peaks() {
    return peaks.stream().map(frequency -> span / frequency).toList();
  }

  /**
   * The periods of the peaks that stand clear of the noise, without those that are harmonics of
   * others.
   */
  public List<Double> cycles() {
    List<Double> kept = new ArrayList<>();
    for (double frequency : peaks.subList(0, clear)) {
      kept.replaceAll(
          other -> isHarmonic(other, frequency, 3) ? other / Math.rint(other / frequency) : other);
      if (kept.stream().noneMatch(other -> isHarmonic(frequency, other, 12))) {
        kept.add(frequency);
      }
    }
    return kept.stream().map(frequency -> span / frequency).toList();
  }

  /** One of some periods; past their end the next peak, and for rank -1 one too long to repeat. */
  public double period(List<Double> found, int rank) {
    return rank < 0
        ? 20 * span
        : rank < found.size()
            ? found.get(rank)
            : rank < peaks.size() ? peaks().get(rank) : span / (rank + 1);
  }

  private static boolean isHarmonic(double high, double low, int most) {
    double multiple = Math.rint(high / low);
    return multiple >= 1
        && multiple <= most
        && Math.abs(high - multiple * low) < 1 + 0.1 * multiple;
  }

  private static double background(double[] power, int k) {
    int reach = Math.min(k - 1, NEIGHBOURS * OVERSAMPLING);
    double[] near = Arrays.copyOfRange(power, k - reach, Math.min(power.length, k + reach + 1));
    Arrays.sort(near);
    return near[near.length / 2];
  }

  private double refined(int k) {
    int steps = 41;
    double step = 2.0 / OVERSAMPLING / (steps - 1);
    double from = (k - 1.0) / OVERSAMPLING;
    double[] power = powers(from, step, steps);
    return from
        + step
            * IntStream.range(0, steps).reduce((a, b) -> power[b] > power[a] ? b : a).orElseThrow();
  }

  /** The sum of squares that a sinusoid explains, at evenly spaced frequencies. */
  private double[] powers(double from, double step, int count) {
    double[] yc = new double[count];
    double[] ys = new double[count];
    double[] cc = new double[count];
    double[] cs = new double[count];
    for (int i = 0; i < x.length; i++) {
      double cos = StrictMath.cos(2 * Math.PI * from * x[i]);
      double sin = StrictMath.sin(2 * Math.PI * from * x[i]);
      double turnCos = StrictMath.cos(2 * Math.PI * step * x[i]);
      double turnSin = StrictMath.sin(2 * Math.PI * step * x[i]);
      for (int k = 0; k < count; k++) {
        yc[k] += rest[i] * cos;
        ys[k] += rest[i] * sin;
        cc[k] += cos * cos;
        cs[k] += cos * sin;
        double next = cos * turnCos - sin * turnSin;
        sin = sin * turnCos + cos * turnSin;
        cos = next;
      }
    }
    double ridge = 1e-3 * x.length;
    return IntStream.range(0, count)
        .mapToDouble(
            k -> {
              double c = cc[k] + ridge;
              double s = x.length - cc[k] + ridge;
              return (s * yc[k] * yc[k] - 2 * cs[k] * yc[k] * ys[k] + c * ys[k] * ys[k])
                  / (c * s - cs[k] * cs[k]);
            })
        .toArray();
  }

  /**
   * Extends an orthonormal basis by a function of x, and takes that direction out of what is left
   * of y.
   */
  private void remove(DoubleUnaryOperator function, List<double[]> basis) {
    double[] direction = Arrays.stream(x).map(function).toArray();
    basis.forEach(earlier -> project(direction, earlier));
    double length = Math.sqrt(Arrays.stream(direction).map(value -> value * value).sum());
    if (length > 1e-8) {
      Arrays.setAll(direction, i -> direction[i] / length);
      basis.add(direction);
      project(rest, direction);
    }
  }

  private static void project(double[] values, double[] unit) {
    double along = IntStream.range(0, unit.length).mapToDouble(i -> values[i] * unit[i]).sum();
    Arrays.setAll(values, i -> values[i] - along * unit[i]);
  }
}
