package dev.dkm.series.internal.state;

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

  /** What a view expects at each step before it has seen any. */
  double[] bases(Part part, int view) {
    double[] waves = new double[order.length];
    double[] borrowed = (view & Track.BORROWING) == 0 ? new double[0] : part.track.borrowed();
    for (int t = 0; t < waves.length; t++) {
      for (int i = 0; i < borrowed.length; i++) {
        waves[t] += borrowed[i] * design.rows()[t][Structure.FIRST_WAVE + i];
      }
    }
    // Waves are relative to the level, and a short series' unit may come from a peak or a trough.
    double level =
        (view & Track.LOGGED) != 0 || borrowed.length == 0
            ? 1
            : 1
                / Math.max(
                    0.3,
                    1
                        + IntStream.range(0, waves.length)
                            .filter(t -> design.measured()[t])
                            .mapToDouble(t -> waves[t])
                            .average()
                            .orElse(0));
    Arrays.setAll(waves, t -> level * waves[t] + part.track.base(times[order[t]], view, part.from));
    return waves;
  }

  /** Each step's value in a view, less its base. */
  double[] values(Part part, int view) {
    double[] values = bases(part, view);
    Arrays.setAll(
        values,
        t -> order[t] < known ? part.track.seen(part.from + order[t], view) - values[t] : 0);
    return values;
  }
}
