package dev.dkm.advice;

import com.google.common.collect.Maps;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hipparchus.linear.Array2DRowRealMatrix;
import org.hipparchus.linear.ArrayRealVector;
import org.hipparchus.linear.DecompositionSolver;
import org.hipparchus.linear.QRDecomposition;
import org.hipparchus.linear.RealVector;

/**
 * Finds the sums of inputs that all measured rows keep, as the parts of a recipe do, but for
 * rounding and weighing.
 */
final class KeptSums {

  /**
   * With up to so many columns every set of them is tried, and otherwise every run of neighbours.
   */
  private static final int EVERY_SET = 16;

  /** How much a sum may vary, as a share of its widest term's range. */
  private static final double LOOSEST = 0.05;

  private static final double EXACT = 1e-6;
  private static final int MOST_ROWS = 500;
  private static final int MOST_COLUMNS = 200;
  private final List<String> names;
  private final double[][] columns;
  private final double[] ranges;
  private final int rows;
  private final List<Found> found = new ArrayList<>();

  /** A sum's weights by column, and its looseness as in {@link #LOOSEST}. */
  private record Found(Map<Integer, Double> weights, double looseness) {}

  private KeptSums(Map<String, double[]> numbers, int rows) {
    this.names = List.copyOf(numbers.keySet());
    this.columns = numbers.values().toArray(double[][]::new);
    this.ranges =
        Stream.of(columns).mapToDouble(own -> Doubles.max(own) - Doubles.min(own)).toArray();
    this.rows = rows;
  }

  /** Among some columns of numbers. */
  static List<Limit> in(Table table, List<String> inputs) {
    int rows = Math.min(MOST_ROWS, table.rows());
    Map<String, double[]> numbers = new LinkedHashMap<>();
    inputs.stream()
        .limit(MOST_COLUMNS)
        .forEach(name -> numbers.put(name, new ColumnText(table, name).numbers(true)));
    numbers
        .values()
        .removeIf(
            own ->
                Arrays.stream(own).anyMatch(Double::isNaN) || Doubles.min(own) == Doubles.max(own));
    return rows < 4 || numbers.size() < 2 ? List.of() : new KeptSums(numbers, rows).limits();
  }

  private List<Limit> limits() {
    int count = columns.length;
    if (count <= EVERY_SET) {
      IntStream.range(1, 1 << count)
          .forEach(set -> judge(BitSet.valueOf(new long[] {set}).stream().toArray(), j -> 1));
    } else {
      IntStream.range(0, count)
          .forEach(
              from ->
                  IntStream.range(from, count)
                      .forEach(to -> judge(IntStream.rangeClosed(from, to).toArray(), j -> 1)));
    }
    regress();
    List<Found> kept = new ArrayList<>();
    found.stream()
        .sorted(
            Comparator.comparingDouble(Found::looseness).thenComparing(sum -> sum.weights.size()))
        .forEachOrdered(
            sum -> {
              if (kept.stream().allMatch(other -> isNew(sum, other))) {
                kept.add(sum);
              }
            });
    return kept.stream().map(this::limit).toList();
  }

  /** A loose sum may be another but for a small term, and so must have columns of its own. */
  private static boolean isNew(Found sum, Found other) {
    return sum.looseness == 0
        ? !sum.weights.keySet().containsAll(other.weights.keySet())
        : Collections.disjoint(sum.weights.keySet(), other.weights.keySet());
  }

  /**
   * Finds the columns that follow from earlier ones with round weights, such as a total, or a
   * quantity in other units.
   */
  private void regress() {
    List<Integer> free = new ArrayList<>();
    for (int column = 0; column < columns.length && free.size() + 5 <= rows; column++) {
      double[][] x =
          IntStream.range(0, rows)
              .mapToObj(
                  row ->
                      DoubleStream.concat(
                              free.stream()
                                  .mapToDouble(j -> (columns[j][row] - columns[j][0]) / ranges[j]),
                              DoubleStream.of(1))
                          .toArray())
              .toArray(double[][]::new);
      DecompositionSolver solver =
          new QRDecomposition(new Array2DRowRealMatrix(x, false), 1e-9).getSolver();
      if (!solver.isNonSingular()) {
        return;
      }
      RealVector slopes = solver.solve(new ArrayRealVector(columns[column], 0, rows));
      Map<Integer, Double> weights = new TreeMap<>(Map.of(column, 1.0));
      for (int i = 0; i < free.size(); i++) {
        if (Math.abs(slopes.getEntry(i)) > LOOSEST / 2 * ranges[column]) {
          weights.put(
              free.get(i),
              -new BigDecimal(slopes.getEntry(i) / ranges[free.get(i)], new MathContext(3))
                  .doubleValue());
        }
      }
      // Two measurements that merely go together are no rule.
      int before = found.size();
      judge(Ints.toArray(weights.keySet()), j -> weights.getOrDefault(j, 0.0));
      found.subList(before, found.size()).removeIf(sum -> sum.looseness > LOOSEST / 10);
      if (found.size() == before) {
        free.add(column);
      }
    }
  }

  private void judge(int[] terms, IntToDoubleFunction weights) {
    double widest = widest(terms, weights);
    // Among many sets and few rows, some sum is nearly level by chance.
    double allowed =
        widest
            * (Math.pow(1 / LOOSEST, columns[0].length - 2.0)
                    > 1e3 * (1 << Math.min(EVERY_SET, columns.length))
                ? LOOSEST
                : EXACT);
    DoubleSummaryStatistics sums = new DoubleSummaryStatistics();
    for (int row = 0; row < columns[0].length; row++) {
      sums.accept(sum(terms, weights, row));
      if (sums.getMax() - sums.getMin() > allowed) {
        return;
      }
    }
    double looseness = (sums.getMax() - sums.getMin()) / widest;
    found.add(
        new Found(
            new TreeMap<>(Maps.toMap(Ints.asList(terms), weights::applyAsDouble)),
            looseness < EXACT ? 0 : looseness));
  }

  /** The largest of the terms' ranges. */
  private double widest(int[] terms, IntToDoubleFunction weights) {
    return IntStream.of(terms)
        .mapToDouble(j -> Math.abs(weights.applyAsDouble(j)) * ranges[j])
        .max()
        .orElseThrow();
  }

  private double sum(int[] terms, IntToDoubleFunction weights, int row) {
    double sum = 0;
    for (int j : terms) {
      sum += weights.applyAsDouble(j) * columns[j][row];
    }
    return sum;
  }

  /** Its total is the roundest number that the rows' sums reach. */
  private Limit limit(Found sum) {
    int[] terms = Ints.toArray(sum.weights.keySet());
    IntToDoubleFunction weights = j -> sum.weights.getOrDefault(j, 0.0);
    double[] sums =
        IntStream.range(0, rows).mapToDouble(row -> sum(terms, weights, row)).sorted().toArray();
    double slack = EXACT * widest(terms, weights);
    double total =
        DoubleStream.concat(
                DoubleStream.of(0),
                IntStream.rangeClosed(1, 17)
                    .mapToDouble(
                        digits ->
                            new BigDecimal(sums[rows / 2], new MathContext(digits)).doubleValue()))
            .filter(round -> round >= sums[0] - slack && round <= sums[rows - 1] + slack)
            .findFirst()
            .orElseThrow();
    Map<String, Double> named = new LinkedHashMap<>();
    StringBuilder text = new StringBuilder();
    sum.weights.forEach(
        (j, weight) -> {
          named.put(names.get(j), weight);
          text.append(weight < 0 ? "-" : text.isEmpty() ? "" : "+")
              .append(Math.abs(weight) == 1 ? "" : spelled(Math.abs(weight)) + "*")
              .append(names.get(j));
        });
    return new Limit(
        "'" + text + "=" + spelled(total) + "' (which all measured rows keep)",
        named,
        total,
        total,
        false);
  }

  private static String spelled(double value) {
    return Column.of("", value).text(0);
  }
}
