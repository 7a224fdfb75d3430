package dev.dkm.series.state;

import com.google.common.collect.ObjectArrays;
import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Series that are solved together, since they have the same steps. */
final class Batch {
  final Design design;
  final List<Part> parts;

  /** For each step, its place among the known points and then the asked ones. */
  private final int[] order;

  private final int known;
  private final double[] times;

  /** The step of each point that is asked about. */
  final int[] asked;

  /**
   * A series' share of the work.
   *
   * @param series its number
   * @param from the first of its points that counts
   * @param to the point after the last
   */
  record Part(int series, Track track, int from, int to, Points asked) {

    /** Its latest points. */
    static Part latest(int series, Track track, int most) {
      return new Part(series, track, Math.max(0, track.size() - most), track.size(), Points.of());
    }

    Points known() {
      return track.points().slice(from, to);
    }
  }

  Batch(Structure structure, List<Part> parts) {
    Part first = parts.get(0);
    Points points = first.known();
    this.times = Doubles.concat(points.times(), first.asked.times());
    this.parts = parts;
    this.known = points.size();
    this.order =
        first.asked.size() == 0
            ? IntStream.range(0, known).toArray()
            : IntStream.range(0, times.length)
                .boxed()
                .sorted(Comparator.comparingDouble(i -> times[i]))
                .mapToInt(i -> i)
                .toArray();
    this.design =
        Design.of(
            structure,
            times,
            ObjectArrays.concat(points.inputs(), first.asked.inputs(), double[].class),
            known,
            order);
    this.asked = new int[first.asked.size()];
    IntStream.range(0, order.length)
        .filter(t -> order[t] >= known)
        .forEach(t -> asked[order[t] - known] = t);
  }

  /** Those that can be solved together. */
  static List<List<Part>> groups(Stream<Part> parts) {
    return List.copyOf(
        parts
            .collect(
                Collectors.groupingBy(
                    part -> List.of(part.known(), part.asked),
                    LinkedHashMap::new,
                    Collectors.toList()))
            .values());
  }

  /** What a view expects at a step before it has seen any. */
  double base(Part part, int view, int step) {
    return part.track.base(times[order[step]], design.rows()[step], view, part.from);
  }

  /** Each step's value in a view, less its base. */
  double[] values(Part part, int view) {
    double[] values = new double[order.length];
    Arrays.setAll(
        values,
        t ->
            order[t] < known
                ? part.track.seen(part.from + order[t], view) - base(part, view, t)
                : 0);
    return values;
  }
}
