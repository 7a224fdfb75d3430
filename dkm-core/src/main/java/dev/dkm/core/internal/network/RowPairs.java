package dev.dkm.core.internal.network;

import dev.dkm.api.internal.Node;
import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Gram;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.math.Sums;
import dev.dkm.api.spi.ColumnKernel;
import dev.dkm.api.spi.Columns;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.core.internal.preprocess.InputColumn;
import dev.dkm.core.internal.preprocess.Periodogram;
import dev.dkm.core.internal.preprocess.Scaling;
import dev.dkm.engine.graph.Graphs;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One block's pairs of rows, on some of a table's columns. */
public final class RowPairs implements Columns {
  /** The rows that a parameter's start is worked out from. */
  private static final int SAMPLE = 4000;

  private final LayerScope scope;
  private final Expr left;

  /** Null for each row with itself. */
  private final @Nullable Expr right;

  private final List<Feature> features;

  /** A length scale's start, in spreads. */
  private final double reach;

  /** By feature, how many of its cycles have been taken. */
  private final Map<Integer, Integer> taken;

  private record Feature(int index, Scaling scaling) {}

  private RowPairs(
      LayerScope scope,
      Expr left,
      @Nullable Expr right,
      List<Feature> features,
      double reach,
      Map<Integer, Integer> taken) {
    this.scope = scope;
    this.left = left;
    this.right = right;
    this.features = features;
    this.reach = reach;
    this.taken = taken;
  }

  /**
   * A kernel's blocks on all features. No block reads another, since the inducing one may be too
   * large to form.
   */
  static Blocks blocks(ColumnKernel kernel, LayerScope scope, Expr rows, Expr inducing) {
    List<Feature> all =
        scope.columns().isEmpty()
            ? IntStream.range(0, rows.columns())
                .mapToObj(j -> new Feature(j, Scaling.NONE))
                .toList()
            : features(scope.columns(), scope.columns());
    Map<Integer, Integer> taken = new HashMap<>();
    int m = inducing.shape().height();
    return new Blocks(
        kernel
            .evaluate(new RowPairs(scope, inducing, inducing, all, 1, taken), scope)
            .broadcastTo(Shape.shared(m, m)),
        kernel
            .evaluate(new RowPairs(scope, rows, inducing, all, 1, taken), scope)
            .broadcastTo(Shape.row(m)),
        kernel
            .evaluate(new RowPairs(scope, rows, null, all, 1, taken), scope)
            .broadcastTo(Shape.row(1)));
  }

  /** The same pairs on some columns, for a kernel with a scope of its own. */
  public RowPairs on(List<InputColumn> columns, LayerScope own, double spreads) {
    return new RowPairs(
        own,
        left,
        right,
        scope.columns().isEmpty() ? features : features(scope.columns(), columns),
        spreads,
        taken);
  }

  /** Some training rows, each with itself. Call it from an initialiser. */
  public RowPairs sampled() {
    return new RowPairs(scope, Expr.of(scope.sample(SAMPLE / 16)), null, features, reach, taken);
  }

  /** Whether each row is paired only with itself. */
  public boolean isDiagonal() {
    return right == null;
  }

  /** Adds to the kernel between a row and itself, and not to that between two equal rows. */
  public Expr plusDiagonal(Expr k, Expr amount) {
    return right == null
        ? k.plus(amount)
        : left.equals(right)
            ? Matrices.addDiagonal(
                k.broadcastTo(Shape.shared(left.shape().height(), left.shape().height())), amount)
            : k;
  }

  @Override
  public int count() {
    return features.size();
  }

  @Override
  public Expr centre() {
    return row(Scaling::mean);
  }

  @Override
  public Gram gram(UnaryOperator<Expr> map) {
    Expr a = map.apply(own(left));
    if (left.equals(right)) {
      Expr outer = Matrices.outer(a);
      return new Gram(
          outer, Matrices.diagonal(outer), Matrices.transpose(Matrices.diagonal(outer)));
    }
    Expr aa = Sums.squaresPerRow(a);
    if (right == null) {
      return new Gram(aa, aa, aa);
    }
    Expr b = map.apply(own(right));
    return new Gram(
        Matrices.product(a, Matrices.transpose(b)), aa, Matrices.transpose(Sums.squaresPerRow(b)));
  }

  /** The inner products of one row's features with other features of the second. */
  public Expr cross(UnaryOperator<Expr> first, UnaryOperator<Expr> second) {
    Expr a = first.apply(own(left));
    return right == null
        ? Sums.perRow(a.times(second.apply(own(left))))
        : Matrices.product(a, Matrices.transpose(second.apply(own(right))));
  }

  @Override
  public Expr lengthScales(String name) {
    return scope.positives(
        name,
        features.stream()
            .mapToDouble(feature -> reach * Math.sqrt(count()) * feature.scaling.sd())
            .toArray());
  }

  @Override
  public Expr periods(String name) {
    return periods(
        name,
        j -> {
          Periodogram found = periodogram(j);
          return found.period(
              found.cycles(), taken.merge(features.get(j).index, 1, Integer::sum) - 1);
        });
  }

  /**
   * Periods that start at the peak of a rank, where a harmonic counts as a peak of its own; rank -1
   * is a trend.
   */
  public Expr peaks(String name, int rank) {
    return periods(
        name,
        j -> {
          Periodogram found = periodogram(j);
          return found.period(found.peaks(), rank);
        });
  }

  /**
   * A step of the optimiser moves a period by a share of one cycle over the whole data, so that it
   * stays on its peak.
   */
  private Expr periods(String name, IntToDoubleFunction initial) {
    return scope.declare(
        name,
        Range.POSITIVE,
        count(),
        initial,
        starts -> {
          Expr start =
              scope.initial(
                  name + "Start",
                  0,
                  () -> Expr.of(Matrix.of(1, count(), (i, j) -> starts.applyAsDouble(j))));
          Expr pace = start.div(row(Scaling::sd).times(2 * Math.PI)).min(1);
          return scope
              .matrix(name, RateGroup.HYPER, random -> Matrix.filled(1, count(), 0))
              .times(pace)
              .exp()
              .times(start);
        });
  }

  private Periodogram periodogram(int column) {
    Matrix rows = scope.sample(SAMPLE);
    Feature feature = features.get(column);
    return new Periodogram(
        IntStream.range(0, rows.rows())
            .mapToDouble(row -> feature.scaling.decode(rows.get(row, feature.index)))
            .toArray(),
        scope.sampleTarget(SAMPLE));
  }

  private Expr own(Expr rows) {
    return Node.gather(rows, features.stream().map(Feature::index).toList())
        .times(row(Scaling::sd))
        .plus(centre());
  }

  private Expr row(ToDoubleFunction<Scaling> value) {
    return Expr.of(Matrix.of(features.stream().map(Feature::scaling).mapToDouble(value).toArray()));
  }

  private static List<Feature> features(List<InputColumn> all, List<InputColumn> chosen) {
    Map<String, Integer> starts = new HashMap<>();
    int at = 0;
    for (InputColumn column : all) {
      starts.put(column.name(), at);
      at += column.width();
    }
    return chosen.stream()
        .flatMap(
            column ->
                IntStream.range(0, column.kind() == InputColumn.Kind.CATEGORY ? column.width() : 1)
                    .mapToObj(
                        j -> new Feature(Graphs.at(starts, column.name()) + j, column.scaling())))
        .toList();
  }
}
