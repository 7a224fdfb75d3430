package dev.dkm.advice;

import com.google.common.collect.Maps;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * A weighted sum of columns that must lie between two ends.
 *
 * @param text as messages name it
 * @param strict whether the ends themselves are ruled out
 */
record Limit(String text, Map<String, Double> weights, double low, double high, boolean strict) {

  /** The share of its terms by which a sum of decimals may be off in binary. */
  static final double ROUNDING = 1e-12;

  /** How far beyond an end a sum lies, given the total size of its terms; 0 if the limit holds. */
  double excess(double sum, double size) {
    double slack = ROUNDING * size + Double.MIN_NORMAL;
    double beyond = Math.max(low - sum, sum - high);
    return strict
        ? (beyond < -slack ? 0 : Math.max(beyond, 0) + slack)
        : beyond <= slack ? 0 : beyond;
  }

  /** Whether a row keeps it, given each column's value. None does that has a gap. */
  boolean holds(ToDoubleFunction<String> values) {
    double[] terms =
        weights.entrySet().stream()
            .mapToDouble(term -> term.getValue() * values.applyAsDouble(term.getKey()))
            .toArray();
    return excess(Arrays.stream(terms).sum(), Arrays.stream(terms).map(Math::abs).sum()) == 0;
  }

  /** Which of a table's rows keep it. */
  IntPredicate rows(Table table) {
    Map<String, double[]> columns =
        Maps.toMap(weights.keySet(), name -> new ColumnText(table, name).numbers(true));
    return row -> holds(name -> Objects.requireNonNull(columns.get(name))[row]);
  }

  /**
   * Some of these that cannot hold together, of which none is needless; given a test that all of
   * them fail.
   */
  static <T> List<T> conflict(List<T> all, Predicate<List<T>> canHold) {
    List<T> needed = new ArrayList<>(all);
    for (int i = needed.size() - 1; i >= 0; i--) {
      T spared = needed.remove(i);
      if (canHold.test(needed)) {
        needed.add(i, spared);
      }
    }
    return needed;
  }

  static String texts(List<Limit> limits) {
    return limits.stream().map(Limit::text).distinct().collect(Collectors.joining(" and "));
  }
}
