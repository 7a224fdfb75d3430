package dev.dkm.tables.rule;

import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Scaling;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The rows that share each value of a column, in the order of the values. */
record Levels(ColumnText cells, boolean numeric, List<List<Integer>> rows) {
  /** None for a column with fractions, which is no id or code. */
  static Optional<Levels> of(ColumnText cells) {
    boolean numeric = Cases.isNumeric(cells);
    if (numeric
        && IntStream.range(0, cells.size()).anyMatch(row -> Math.abs(cells.number(row) % 1) > 0)) {
      return Optional.empty();
    }
    Collection<List<Integer>> rows =
        IntStream.range(0, cells.size())
            .filter(row -> !cells.label(row).isEmpty())
            .boxed()
            .collect(Collectors.groupingBy(cells::label, TreeMap::new, Collectors.toList()))
            .values();
    return Optional.of(
        new Levels(
            cells,
            numeric,
            rows.stream()
                .sorted(Comparator.comparingDouble(own -> cells.number(own.get(0))))
                .toList()));
  }

  int count() {
    return rows.size();
  }

  /** The mean number of rows for a value. */
  double size() {
    return rows.stream().mapToInt(List::size).average().orElse(0);
  }

  /** The range of its numbers, over their count. */
  double sparseness() {
    return (cells.number(rows.get(count() - 1).get(0)) - cells.number(rows.get(0).get(0)))
        / count();
  }

  /** Whether another column has one value in each level. */
  boolean fixes(ColumnText other) {
    return rows.stream()
        .allMatch(
            own -> own.stream().allMatch(row -> other.label(row).equals(other.label(own.get(0)))));
  }

  /** Whether some numbers' means are alike in neighbouring levels, as they are along a quantity. */
  boolean isSmoothIn(IntToDoubleFunction values) {
    double[] means = means(values);
    Scaling scaling = Scaling.of(means);
    return IntStream.range(1, means.length)
            .mapToDouble(k -> scaling.encode(means[k]) * scaling.encode(means[k - 1]))
            .sum()
        > Math.min(0.3 * means.length, 2 * Math.sqrt(means.length));
  }

  /** Whether those means differ much more than chance makes them. */
  boolean differsIn(IntToDoubleFunction values) {
    double all = Scaling.of(IntStream.range(0, cells.size()).mapToDouble(values).toArray()).sd();
    return Math.pow(Scaling.of(means(values)).sd(), 2)
        > 2
            * all
            * all
            * rows.stream().mapToDouble(own -> 1.0 / own.size()).average().orElseThrow();
  }

  private double[] means(IntToDoubleFunction values) {
    return rows.stream()
        .flatMapToDouble(
            own ->
                own.stream()
                    .mapToDouble(values::applyAsDouble)
                    .filter(Double::isFinite)
                    .average()
                    .stream())
        .toArray();
  }
}
