package dev.dkm.series.internal.state;

import com.google.common.collect.Lists;
import dev.dkm.api.data.Scaling;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** One series' values in order of time, and the ways in which the model may view them. */
public final class Track {

  /** A view is a sum of these. */
  static final int LOGGED = 1;

  static final int BORROWING = 2;

  /**
   * It follows a straight line in the series' own units, around which a season can grow though the
   * growth does not.
   */
  static final int STRAIGHT = 4;

  static final int VIEWS = 6;

  /** Over a smaller rise, a line and its logarithm are alike, and the drift serves. */
  private static final double RISE = 1.5;

  /** The least that the line gives, in the series' unit. */
  private static final double FLOOR = 0.05;

  private final Points points;
  private final double[] values;
  private final List<Shock> shocks;

  /** The waves that the other series have, relative to their levels; or none. */
  private final double[] borrowed;

  /** The values without their shocks, at today's level. */
  private final double[] clean;

  private final double unit;
  private final boolean positive;

  /** The least-squares line, in the series' unit, passes 1 at this time. */
  private final double middle;

  private final double slope;

  /** It keeps the arrays. */
  public Track(Points points, double[] values, List<Shock> shocks, double[] borrowed) {
    this.points = points;
    this.values = values;
    this.shocks = shocks;
    this.borrowed = borrowed;
    this.clean = shocks.isEmpty() ? values : values.clone();
    for (Shock shock : shocks) {
      for (int t = shock.lasting() ? 0 : shock.place();
          t < shock.place() + (shock.lasting() ? 0 : 1);
          t++) {
        clean[t] = shock.applied(clean[t], shock.lasting() ? 1 : -1);
      }
    }
    double size = Arrays.stream(clean).map(Math::abs).average().orElse(0);
    this.unit = Math.max(size, 1e-12);
    this.positive = Arrays.stream(clean).allMatch(value -> value > 0);
    Scaling times = Scaling.of(points.times());
    this.middle = times.mean();
    this.slope =
        times.sd() == 0
            ? 0
            : IntStream.range(0, clean.length)
                    .mapToDouble(t -> times.encode(points.times()[t]) * clean[t] / unit)
                    .average()
                    .orElse(0)
                / times.sd();
  }

  public static Track of(Points points, double[] values) {
    return new Track(points, values, List.of(), new double[0]);
  }

  public Points points() {
    return points;
  }

  public double[] values() {
    return values;
  }

  public List<Shock> shocks() {
    return shocks;
  }

  public double[] borrowed() {
    return borrowed;
  }

  int size() {
    return values.length;
  }

  double unit() {
    return unit;
  }

  Track with(List<Shock> others) {
    return others.equals(shocks) ? this : new Track(points, values, others, borrowed);
  }

  /** A view, or the plain one if it has no such. */
  int nearest(int view) {
    return has(view) ? view : view & BORROWING;
  }

  Track borrowing(double[] waves) {
    return new Track(points, values, shocks, waves);
  }

  /** As it stood after so many points. */
  Track before(int count) {
    return new Track(
        points.slice(0, count),
        Arrays.copyOf(values, count),
        shocks.stream().filter(shock -> shock.place() < count).toList(),
        borrowed);
  }

  boolean has(int view) {
    return (positive || (view & LOGGED) == 0)
        && (borrowed.length > 0 || (view & BORROWING) == 0)
        && ((view & STRAIGHT) == 0
            || ((view & LOGGED) != 0
                && line(points.times()[0]) > FLOOR
                && line(points.times()[size() - 1]) > RISE * line(points.times()[0])));
  }

  /** A point in the units of a view, before anything is borrowed. */
  double seen(int point, int view) {
    return (view & LOGGED) == 0 ? clean[point] / unit : Math.log(clean[point] / unit);
  }

  /** What a view expects at a time from one of its points, before anything is borrowed. */
  double base(double time, int view, int anchor) {
    return seen(anchor, view)
        + ((view & STRAIGHT) == 0 ? 0 : Math.log(line(time) / line(points.times()[anchor])));
  }

  /** Takes a value in its unit, at today's level, to the level that there was at a time. */
  Scaling restoring(double time) {
    int passed = Math.max(1, points.upTo(time));
    double zero = 0;
    double one = unit;
    for (Shock shock : Lists.reverse(shocks)) {
      if (shock.lasting() && shock.place() >= passed) {
        zero = shock.applied(zero, -1);
        one = shock.applied(one, -1);
      }
    }
    return new Scaling(zero, one - zero);
  }

  /**
   * The variance, in a scale's units, that comes of not knowing whether a recent shift will last.
   */
  double unsettled(double season, boolean logged) {
    double level = Math.abs(clean[size() - 1]) + 0.1 * unit;
    return shocks.stream()
        .filter(Shock::lasting)
        .mapToDouble(
            shock -> {
              double back = shock.applied(level, -1);
              double size = logged ? Math.log(Math.max(back / level, 0.1)) : (back - level) / unit;
              return size
                  * size
                  / 2
                  * Math.max(0, 1 - (size() - shock.place()) / (2 * Math.max(3, season)));
            })
        .sum();
  }

  private double line(double time) {
    return Math.max(FLOOR, 1 + slope * (time - middle));
  }
}
