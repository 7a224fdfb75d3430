package dev.dkm.series.internal.learn;

import dev.dkm.series.internal.state.Points;
import dev.dkm.series.internal.state.Track;
import dev.dkm.series.internal.time.Course;
import dev.dkm.series.internal.time.Grid;
import dev.dkm.series.internal.time.History;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The series in which one target is known, as its model sees them.
 *
 * @param numbers each one's place among the history's courses
 * @param rows each one's features of the other columns
 */
record Panel(
    List<Integer> numbers, List<double[]> times, List<double[]> values, List<double[][]> rows) {
  static Panel of(History history, Grid grid, int target) {
    Panel panel =
        new Panel(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    for (int c = 0; c < history.courses().size(); c++) {
      Course course = history.courses().get(c);
      int[] known = course.known(target);
      if (known.length > 0) {
        panel.numbers.add(c);
        panel.times.add(IntStream.of(known).mapToDouble(t -> grid.at(course.times()[t])).toArray());
        panel.values.add(
            IntStream.of(known).mapToDouble(t -> course.values()[t][target]).toArray());
        panel.rows.add(
            IntStream.of(known).mapToObj(t -> course.inputs()[t]).toArray(double[][]::new));
      }
    }
    return panel;
  }

  /** Given the learners' input at each point. */
  List<Track> tracks(Effects effects, List<double[]> learned) {
    return IntStream.range(0, numbers.size())
        .mapToObj(
            s ->
                Track.of(
                    new Points(
                        times.get(s),
                        effects.inputs(rows.get(s)).apply(rows.get(s), learned.get(s))),
                    values.get(s)))
        .toList();
  }
}
