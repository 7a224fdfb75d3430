package dev.dkm.network.trace;

import com.google.common.base.Equivalence;
import dev.dkm.api.InputException;
import dev.dkm.api.data.Scaling;
import dev.dkm.api.internal.Node;
import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Gram;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Periodogram;
import dev.dkm.api.math.Shape;
import dev.dkm.api.math.Sums;
import dev.dkm.api.spi.ColumnKernel;
import dev.dkm.api.spi.Columns;
import dev.dkm.api.spi.LayerContext;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.WrittenKernels;
import dev.dkm.api.spi.input.Bag;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.engine.graph.Graphs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One block's pairs of rows, on some of a table's columns. */
final class RowPairs implements Columns {
  /** The rows that a parameter's start is worked out from. */
  private static final int SAMPLE = 4000;

  private final LayerScope scope;
  private final Expr left;

  /** Null for each row with itself. */
  private final @Nullable Expr right;

  private final List<Slot> features;

  /** Those that point to raw values. */
  private final List<Slot> indices;

  /** A length scale's start, in spreads. */
  private final double reach;

  /** By feature, how many of its cycles have been taken. */
  private final Map<Integer, Integer> taken;

  /** A feature's place among all of them, and its column's among the columns. */
  private record Slot(int index, int column, Feature.Role role, Scaling scaling) {}

  private RowPairs(
      LayerScope scope,
      Expr left,
      @Nullable Expr right,
      List<Slot> slots,
      double reach,
      Map<Integer, Integer> taken) {
    this.scope = scope;
    this.left = left;
    this.right = right;
    this.features = slots.stream().filter(slot -> slot.role.isValue()).toList();
    this.indices = slots.stream().filter(slot -> slot.role == Feature.Role.INDEX).toList();
    this.reach = reach;
    this.taken = taken;
  }

  /**
   * A kernel's blocks on all features. No block reads another, since the inducing one may be too
   * large to form.
   */
  static Blocks blocks(ColumnKernel kernel, LayerScope scope, Expr rows, Expr inducing) {
    List<Slot> all =
        scope.schema().columns().isEmpty()
            ? IntStream.range(0, rows.columns())
                .mapToObj(j -> new Slot(j, j, Feature.Role.NUMBER, Scaling.NONE))
                .toList()
            : slots(scope.schema().columns(), WrittenKernels.ALL);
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

  @Override
  public RowPairs on(String columns, String name, double spreads) {
    return new RowPairs(
        scope.scope(name),
        left,
        right,
        scope.schema().columns().isEmpty() ? features : slots(scope.schema().columns(), columns),
        spreads,
        taken);
  }

  @Override
  public LayerContext context() {
    return scope;
  }

  @Override
  public RowPairs sampled() {
    return new RowPairs(
        scope,
        Expr.of(scope.sample(SAMPLE / 16)),
        null,
        Stream.concat(features.stream(), indices.stream()).toList(),
        reach,
        taken);
  }

  @Override
  public boolean isDiagonal() {
    return right == null;
  }

  @Override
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

  @Override
  public <V> Gram gram(Function<String, V> prepare, ToDoubleBiFunction<V, V> inner) {
    return new ValuePairs<>(scope, new PairwiseComparison<>(sources(indices), prepare, inner))
        .gram(left, right);
  }

  @Override
  public Gram gram(Bag bag) {
    List<Slot> owners =
        indices.stream()
            .filter(slot -> bags(slot).anyMatch(Equivalence.identity().equivalentTo(bag)))
            .toList();
    return new ValuePairs<>(
            scope, new TermComparison(sources(owners.isEmpty() ? indices : owners), bag))
        .gram(left, right);
  }

  @Override
  public List<Bag> bags() {
    return indices.stream().flatMap(this::bags).toList();
  }

  private Stream<Bag> bags(Slot slot) {
    return scope.schema().columns().get(slot.column).bags().stream();
  }

  private static List<ValuePairs.Source> sources(List<Slot> slots) {
    if (slots.isEmpty()) {
      throw new InputException(
          "It reads text, and none of its columns is read so; name one, as in --kernel"
              + " 'ID[COLUMN]'.");
    }
    return slots.stream().map(slot -> new ValuePairs.Source(slot.column, slot.index)).toList();
  }

  @Override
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

  @Override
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
        OpenRange.POSITIVE,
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
    Slot feature = features.get(column);
    return new Periodogram(
        IntStream.range(0, rows.rows())
            .mapToDouble(row -> feature.scaling.decode(rows.get(row, feature.index)))
            .toArray(),
        scope.sampleTarget(SAMPLE));
  }

  private Expr own(Expr rows) {
    if (features.isEmpty()) {
      throw new InputException(
          "It reads numbers, and its columns are read as text for another kernel; put it on"
              + " others.");
    }
    return Node.gather(rows, features.stream().map(Slot::index).toList())
        .times(row(Scaling::sd))
        .plus(centre());
  }

  private Expr row(ToDoubleFunction<Scaling> value) {
    return Expr.of(Matrix.of(features.stream().map(Slot::scaling).mapToDouble(value).toArray()));
  }

  /** Those of the columns that stand between square brackets, in the order written. */
  private static List<Slot> slots(List<InputColumn> columns, String written) {
    Map<String, List<Slot>> byName = new LinkedHashMap<>();
    int at = 0;
    for (InputColumn column : columns) {
      List<Slot> own = new ArrayList<>();
      for (Feature feature : column.features()) {
        own.add(new Slot(at++, byName.size(), feature.role(), feature.scaling()));
      }
      byName.put(column.name(), own);
    }
    return WrittenKernels.select(written, List.copyOf(byName.keySet())).stream()
        .flatMap(name -> Graphs.at(byName, name).stream())
        .toList();
  }
}
