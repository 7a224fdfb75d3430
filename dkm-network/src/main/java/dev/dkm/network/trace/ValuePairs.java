package dev.dkm.network.trace;

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.dkm.api.InputException;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Gram;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.learner.Rows;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A plugin's function of two rows' raw values, as leaves of the graph. Features hold only each
 * value's place in its column's list, so that rows stay numbers wherever they go.
 */
final class ValuePairs<V> {

  /** The most products with inducing rows that are kept: 32 MB. */
  private static final int MOST_KEPT = 1 << 22;

  private final LayerScope scope;
  private final List<Source> sources;
  private final Function<String, V> prepare;
  private final ToDoubleBiFunction<V, V> inner;

  /** The batch whose values were prepared last. */
  private @Nullable Rows batch;

  private List<List<V>> batchValues = List.of();

  /** A column, and the feature that points into its values. */
  record Source(int column, int feature) {}

  ValuePairs(
      LayerScope scope,
      List<Source> sources,
      Function<String, V> prepare,
      ToDoubleBiFunction<V, V> inner) {
    this.scope = scope;
    this.sources = sources;
    this.prepare = prepare;
    this.inner = inner;
  }

  /**
   * Between data or shared rows and shared ones; with no right side, between each row and itself.
   */
  Gram gram(Expr left, @Nullable Expr right) {
    if (!left.shape().isShared() && !left.equals(scope.trace.features)) {
      throw new InputException(
          "It reads text, which a layer below it has changed; give it the columns as they are.");
    }
    if (right == null) {
      Expr own = own(left);
      return new Gram(own, own, own);
    }
    return new Gram(pairs(left, right), own(left), Matrices.transpose(own(right)));
  }

  private Expr own(Expr rows) {
    if (rows.equals(scope.trace.batchRows)) {
      return scope.gather(own(scope.trace.features), rows.shape().height());
    }
    if (!rows.shape().isShared()) {
      return leaf(
          1,
          (all, example, into) -> {
            List<V> values = values(all, example);
            into[0] = between(values, values);
          });
    }
    Supplier<List<List<V>>> values = values(rows);
    return lazy(
        rows.shape().height(), 1, (i, j) -> between(values.get().get(i), values.get().get(i)));
  }

  private Expr pairs(Expr left, Expr right) {
    int count = right.shape().height();
    boolean ofBatch = right.equals(scope.trace.batchRows);
    if (ofBatch && left.equals(right)) {
      return scope.gather(pairs(scope.trace.features, right), count);
    }
    if (left.equals(right)) {
      Supplier<List<List<V>>> values = values(right);
      return lazy(
          count,
          count,
          (i, j) -> between(values.get().get(Math.max(i, j)), values.get().get(Math.min(i, j))));
    }
    if (ofBatch) {
      return leaf(
          count, (all, example, into) -> against(values(all, example), values(all), into, count));
    }
    Supplier<List<List<V>>> inducing = values(right);
    // Every step asks for the same products again.
    Cache<List<String>, double[]> kept =
        CacheBuilder.newBuilder().maximumSize(MOST_KEPT / Math.max(count, 64)).build();
    return leaf(
        count,
        (all, example, into) -> {
          List<String> cells = cells(all, example);
          double[] known = kept.getIfPresent(cells);
          if (known == null) {
            known = new double[count];
            against(prepared(cells), inducing.get(), known, count);
            kept.put(cells, known);
          }
          System.arraycopy(known, 0, into, 0, count);
        });
  }

  /** Zero beyond the other rows, of which a last batch has fewer. */
  private void against(List<V> own, List<List<V>> others, double[] into, int count) {
    for (int j = 0; j < count; j++) {
      into[j] = j < others.size() ? between(own, others.get(j)) : 0;
    }
  }

  private double between(List<V> a, List<V> b) {
    double sum = 0;
    for (int k = 0; k < a.size(); k++) {
      sum += inner.applyAsDouble(a.get(k), b.get(k));
    }
    return sum;
  }

  /** Those of shared rows, which no step moves. */
  private Supplier<List<List<V>>> values(Expr rows) {
    return Suppliers.memoize(
        () -> {
          Matrix features = scope.value(rows);
          return IntStream.range(0, features.rows())
              .mapToObj(row -> prepared(cells(scope.schema().columns(), features.row(row))))
              .toList();
        });
  }

  private synchronized List<List<V>> values(Rows rows) {
    if (!rows.equals(batch)) {
      batchValues = IntStream.range(0, rows.size()).mapToObj(row -> values(rows, row)).toList();
      batch = rows;
    }
    return batchValues;
  }

  private List<V> values(Rows rows, int row) {
    return prepared(cells(rows, row));
  }

  private List<V> prepared(List<String> cells) {
    return cells.stream().map(prepare).toList();
  }

  private List<String> cells(Rows rows, int row) {
    double[] features = new double[rows.width()];
    rows.features(row, features);
    return cells(rows.columns(), features);
  }

  private List<String> cells(List<InputColumn> columns, double[] features) {
    return sources.stream()
        .map(
            source ->
                columns.get(source.column).values().get(Feature.toIndex(features[source.feature])))
        .toList();
  }

  private static Expr leaf(int width, Leaf.Computed values) {
    return values.expr(Shape.row(width));
  }

  private static Expr lazy(int rows, int columns, Matrix.Entries entries) {
    return new Leaf.Lazy(() -> Matrix.of(rows, columns, entries)).expr(Shape.shared(rows, columns));
  }
}
