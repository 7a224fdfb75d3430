package dev.dkm.advice;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.spi.input.InputColumn;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Rows that fill a space: a Latin hypercube, moved to within the limits, whose rows swap places
 * while that takes them further apart.
 */
final class FirstDesign {

  /** The distances that all swaps together may take. */
  private static final int WORK = 2_000_000;

  private static final int MOST_SWAPS = 10_000;
  private final SearchSpace space;
  private final Random random;
  private final double[][] points;
  private final double[][] rows;

  /** The rows' own places, which limits may have moved. */
  private final double[][] settled;

  private FirstDesign(SearchSpace space, int count, int seed) {
    this.space = space;
    this.random = new Random(seed);
    List<int[]> orders =
        IntStream.range(0, space.size())
            .mapToObj(j -> KeyedRandom.of(KeyedRandom.key(seed, j), "design").permutation(count))
            .toList();
    this.points =
        IntStream.range(0, count)
            .mapToObj(
                row -> orders.stream().mapToDouble(order -> (order[row] + 0.5) / count).toArray())
            .toArray(double[][]::new);
    this.rows =
        Stream.of(points)
            .map(point -> space.row(point).orElseGet(() -> space.random(1, random).get(0)))
            .toArray(double[][]::new);
    this.settled = Stream.of(rows).map(space::point).toArray(double[][]::new);
  }

  static Table of(Options options) {
    Map<String, InputColumn.Range> columns = Bounds.of(options);
    if (columns.isEmpty() || !options.hasAny(AdvicePlugin.START)) {
      throw new InputException(
          "A first design needs its size and each column's range, as in --start 10 --bounds"
              + " temperature=20:80,stages=1..4,solvent=water:ethanol.");
    }
    SearchSpace space =
        new SearchSpace(columns, LimitText.all(options, List.copyOf(columns.keySet())));
    int count = options.get(AdvicePlugin.START).orElseThrow();
    FirstDesign design = new FirstDesign(space, count, options.get(Option.SEED).orElse(0));
    for (int swap = 0; swap < Math.min(MOST_SWAPS, WORK / count); swap++) {
      design.trySwap();
    }
    return space.table(List.of(design.rows));
  }

  private void trySwap() {
    int a = random.nextInt(rows.length);
    int b = random.nextInt(rows.length);
    int column = random.nextInt(space.size());
    double[] first = points[a].clone();
    double[] second = points[b].clone();
    first[column] = points[b][column];
    second[column] = points[a][column];
    List<double[]> moved =
        Stream.of(first, second).map(space::row).flatMap(Optional::stream).toList();
    if (a != b
        && moved.size() == 2
        && crowding(space.point(moved.get(0)), space.point(moved.get(1)), a, b)
            < crowding(settled[a], settled[b], a, b)) {
      put(a, first, moved.get(0));
      put(b, second, moved.get(1));
    }
  }

  private void put(int index, double[] point, double[] row) {
    points[index] = point;
    rows[index] = row;
    settled[index] = space.point(row);
  }

  /** That of two points in the place of two rows. */
  private double crowding(double[] first, double[] second, int a, int b) {
    double sum = closeness(first, second);
    for (int row = 0; row < rows.length; row++) {
      sum +=
          row == a || row == b
              ? 0
              : closeness(first, settled[row]) + closeness(second, settled[row]);
    }
    return sum;
  }

  private double closeness(double[] one, double[] other) {
    double squares = 1e-6;
    for (int j = 0; j < one.length; j++) {
      squares += (one[j] - other[j]) * (one[j] - other[j]);
    }
    return 1 / (squares * squares * squares);
  }
}
