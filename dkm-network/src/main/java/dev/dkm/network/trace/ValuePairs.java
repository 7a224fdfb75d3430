package dev.dkm.network.trace;

import com.google.common.base.Suppliers;
import dev.dkm.api.InputException;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Gram;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.input.RawValues;
import dev.dkm.api.spi.learner.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A function of two rows' raw values, as leaves of the graph. Features hold only each value's place
 * in its column's list, so that rows stay numbers wherever they go.
 */
final class ValuePairs<V> {
  private final LayerScope scope;
  private final Comparison<V> comparison;

  /** The batch that was last compared with, and how. */
  private @Nullable Rows batch;

  private BiConsumer<V, double[]> withBatch = (value, into) -> {};

  /** A column, and the feature that points into its values. */
  record Source(int column, int feature) {
    RawValues values(List<InputColumn> columns) {
      return columns.get(column).values();
    }

    int index(double[] features) {
      return Feature.toIndex(features[feature]);
    }
  }

  /** An inner product of rows' raw values. Threads call it at once. */
  interface Comparison<V> {
    /** A row, in whatever form is quick to compare. */
    V of(List<InputColumn> columns, double[] features);

    double between(V a, V b);

    /** Writes any row's products with these, into an array of zeros. */
    BiConsumer<V, double[]> against(List<V> others);
  }

  ValuePairs(LayerScope scope, Comparison<V> comparison) {
    this.scope = scope;
    this.comparison = comparison;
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
            V value = value(all, example);
            into[0] = comparison.between(value, value);
          });
    }
    Supplier<List<V>> values = values(rows);
    return lazy(
        rows.shape().height(),
        1,
        (i, j) -> comparison.between(values.get().get(i), values.get().get(i)));
  }

  private Expr pairs(Expr left, Expr right) {
    int count = right.shape().height();
    boolean ofBatch = right.equals(scope.trace.batchRows);
    if (ofBatch && left.equals(right)) {
      return scope.gather(pairs(scope.trace.features, right), count);
    }
    Supplier<List<V>> values = values(right);
    if (left.equals(right)) {
      return lazy(
          count,
          count,
          (i, j) ->
              comparison.between(
                  values.get().get(Math.max(i, j)), values.get().get(Math.min(i, j))));
    }
    Supplier<BiConsumer<V, double[]>> withInducing =
        Suppliers.memoize(() -> comparison.against(values.get()));
    return leaf(
        count,
        (all, example, into) -> {
          Arrays.fill(into, 0, count, 0);
          (ofBatch ? withBatch(all) : withInducing.get()).accept(value(all, example), into);
        });
  }

  /** Those of shared rows, which no step moves. */
  private Supplier<List<V>> values(Expr rows) {
    return Suppliers.memoize(
        () -> {
          Matrix features = scope.value(rows);
          return IntStream.range(0, features.rows())
              .mapToObj(row -> comparison.of(scope.schema().columns(), features.row(row)))
              .toList();
        });
  }

  private synchronized BiConsumer<V, double[]> withBatch(Rows rows) {
    if (!rows.equals(batch)) {
      withBatch =
          comparison.against(
              IntStream.range(0, rows.size()).mapToObj(row -> value(rows, row)).toList());
      batch = rows;
    }
    return withBatch;
  }

  private V value(Rows rows, int row) {
    double[] features = new double[rows.width()];
    rows.features(row, features);
    return comparison.of(rows.columns(), features);
  }

  private static Expr leaf(int width, Leaf.Computed values) {
    return values.expr(Shape.row(width));
  }

  private static Expr lazy(int rows, int columns, Matrix.Entries entries) {
    return new Leaf.Lazy(() -> Matrix.of(rows, columns, entries)).expr(Shape.shared(rows, columns));
  }
}
