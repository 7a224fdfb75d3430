package dev.dkm.network.trace;

import dev.dkm.api.InputException;
import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Op;
import dev.dkm.api.internal.Prefixes;
import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.math.Sums;
import dev.dkm.api.spi.ColumnKernel;
import dev.dkm.api.spi.Given;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.LayerContext;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.learner.Graph;
import dev.dkm.api.spi.learner.Network;
import dev.dkm.api.spi.learner.Schema;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** One layer's view of the network that is being traced. */
public class LayerScope implements LayerContext {
  final Trace trace;
  private final String prefix;

  public LayerScope(Trace trace, String prefix) {
    this.trace = trace;
    this.prefix = prefix;
  }

  /** What the names of its parameters start with. */
  public final String prefix() {
    return prefix;
  }

  @Override
  public final Schema schema() {
    return trace.architecture().schema();
  }

  @Override
  public final Expr gather(Expr data, int rows) {
    if (!data.shape().equals(Shape.row(data.columns()))) {
      throw new InputException("Cannot gather %s; give one row for each example.", data.shape());
    }
    return Node.of(Op.STACK, Shape.shared(rows, data.columns()), data);
  }

  @Override
  public final Expr scatter(Expr shared) {
    if (!shared.shape().equals(Shape.shared(graph().links().rows(), shared.columns()))) {
      throw new InputException("Cannot scatter %s; give one row for each node.", shared.shape());
    }
    return Node.of(Op.UNSTACK, Shape.row(shared.columns()), shared);
  }

  @Override
  public final Graph graph() {
    return trace.graph.get();
  }

  @Override
  public final Expr batchRows(int size) {
    if (trace.architecture().output().isEmpty()) {
      throw new InputException(
          "It takes all training rows as its inducing inputs, which only its own learner can solve"
              + " for; drop --model, --preset and any \"stack\".");
    }
    if (trace.mode == Trace.Mode.PREDICT) {
      return new LayerScope(trace, "").solved(Network.ROWS);
    }
    Expr rows = gather(trace.features, size);
    trace.batchRows = rows;
    return rows;
  }

  @Override
  public final Expr solved(String name) {
    return stored(
        name,
        source -> {
          throw new IllegalStateException(prefix + name + " has not been frozen");
        });
  }

  @Override
  public final LayerScope through(UnaryOperator<Expr> features) {
    trace.inducingSpace = features;
    return new LayerScope(trace, prefix) {
      @Override
      public Matrix sample(int count) {
        return trace.weights.evaluate(features.apply(Expr.of(super.sample(count))));
      }
    };
  }

  @Override
  public Expr positive(String name, double initial) {
    return declare(name, OpenRange.POSITIVE, 1, j -> OpenRange.POSITIVE.checked(name, initial));
  }

  @Override
  public final Expr positive(String name, DoubleSupplier initial) {
    return declare(name, OpenRange.POSITIVE, 1, j -> initial.getAsDouble());
  }

  @Override
  public Expr real(String name, double initial) {
    return declare(name, OpenRange.REAL, 1, j -> initial);
  }

  @Override
  public Expr bounded(String name, double initial, double low, double high) {
    if (!Double.isFinite(high - low)) {
      throw new InputException(
          "The parameter '%s' has a bound that is not finite; use positive or real.", name);
    }
    return declare(name, new OpenRange(low, high), 1, j -> initial);
  }

  @Override
  public Expr positives(String name, double... initial) {
    return declare(name, OpenRange.POSITIVE, initial.length, j -> initial[j]);
  }

  @Override
  public Expr reals(String name, double... initial) {
    return declare(name, OpenRange.REAL, initial.length, j -> initial[j]);
  }

  @Override
  public final Expr given(Map<String, Given> givens, Supplier<Expr> formula) {
    trace.givens.putAll(Prefixes.add(prefix, givens));
    Expr result = formula.get();
    Set<String> declared = new TreeSet<>(Prefixes.strip(prefix, trace.scalars).keySet());
    for (String name : givens.keySet()) {
      if (!declared.contains(name)) {
        throw new InputException(
            "There is no setting or parameter '%s'; %s.",
            name,
            declared.isEmpty() ? "drop it" : "its parameters are " + String.join(", ", declared));
      }
    }
    return result;
  }

  @Override
  public final Blocks apply(ColumnKernel kernel, Expr features, Expr inducing) {
    return RowPairs.blocks(kernel, this, features, inducing);
  }

  @Override
  public final Matrix value(Expr shared) {
    return trace.weights.value(shared);
  }

  @Override
  public final boolean holds(String name, Supplier<Expr> test) {
    initial(name, 0, test);
    return trace.weights.fact(prefix + name) > 0;
  }

  @Override
  public final int dimensions(Blocks blocks) {
    return blocks.equals(trace.linear) ? trace.features.columns() : Integer.MAX_VALUE;
  }

  /**
   * The first target of the rows that {@link #sample} gives; for classes, the first one's
   * indicator.
   */
  final double[] sampleTarget(int count) {
    int outputs = schema().outputs();
    Matrix y = trace.weights.sample(Leaf.Data.TARGETS.expr(Shape.row(outputs)), count);
    return IntStream.range(0, y.rows()).mapToDouble(row -> y.get(row, 0)).toArray();
  }

  /** Where an entry of a parameter starts, unless the user says. */
  protected double start(String name, int entry, double initial) {
    return initial;
  }

  /**
   * A row of parameters, or the values that the user has fixed; {@code learned} gets their starts.
   */
  final Expr declare(
      String name,
      OpenRange range,
      int count,
      IntToDoubleFunction initial,
      Function<IntToDoubleFunction, Expr> learned) {
    Expr known = trace.scalars.get(prefix + name);
    if (known != null) {
      return known;
    }
    Given given = trace.givens.get(prefix + name);
    IntToDoubleFunction starts =
        j ->
            range.checked(
                name,
                given != null && !Double.isNaN(given.value())
                    ? given.value()
                    : start(name, j, initial.applyAsDouble(j)));
    Expr value =
        given != null && given.isFixed()
            ? Expr.of(starts.applyAsDouble(0)).broadcastTo(Shape.shared(1, count))
            : learned.apply(starts);
    if (given != null && !given.isFixed() && Double.isFinite(given.spread())) {
      Expr centre =
          initial(
              name + "Prior",
              0,
              () -> Expr.of(Matrix.of(1, count, (i, j) -> starts.applyAsDouble(j))));
      Expr error = range.low() >= 0 ? value.div(centre).log() : value.minus(centre);
      trace.penalise("priors", Sums.total(error.div(given.spread()).square()).div(2));
    }
    trace.scalars.put(prefix + name, value);
    return value;
  }

  private Expr declare(String name, OpenRange range, int count, IntToDoubleFunction initial) {
    return declare(
        name,
        range,
        count,
        initial,
        starts ->
            range.value(
                matrix(
                    name,
                    RateGroup.HYPER,
                    random -> Matrix.of(1, count, (i, j) -> range.raw(starts.applyAsDouble(j))))));
  }

  @Override
  public Expr matrix(String name, RateGroup group, Function<RandomGenerator, Matrix> initial) {
    trace.groups.put(prefix + name, group);
    return stored(name, source -> initial.apply(KeyedRandom.of(source.seed(), prefix + name)));
  }

  @Override
  public LayerScope scope(String name) {
    return new LayerScope(trace, prefix + name + "/");
  }

  @Override
  public boolean isTraining() {
    return trace.mode == Trace.Mode.TRAIN;
  }

  @Override
  public boolean learnsGrams() {
    return trace.learnsGrams;
  }

  @Override
  public void penalise(Expr penalty) {
    if (!penalty.shape().equals(Shape.SCALAR)) {
      throw new InputException("A penalty is %s; sum it to a shared scalar.", penalty.shape());
    }
    trace.penalise(prefix.substring(0, prefix.indexOf('/')), penalty);
  }

  @Override
  public Expr noise(String name, Shape shape) {
    return new Leaf.Noise((prefix + name).hashCode()).expr(shape);
  }

  @Override
  public Expr initial(String name, int examples, Supplier<Expr> value) {
    return stored(
        name,
        source ->
            trace
                .weights
                .evaluate(
                    trace.ready(List.of(value.get())),
                    source
                        .sample()
                        .apply(
                            trace.architecture().graph().isPresent()
                                ? Integer.MAX_VALUE
                                : examples),
                    source.backend())
                .get(0));
  }

  @Override
  public Expr frozen(String name, Expr duringTraining, Expr value) {
    if (trace.mode == Trace.Mode.PREDICT) {
      return solved(name);
    }
    trace.frozen.put(prefix + name, value);
    return duringTraining;
  }

  @Override
  public Matrix sample(int count) {
    return trace.weights.sample(trace.features, count);
  }

  @Override
  public void expose(Blocks blocks) {
    trace.exposed.add(blocks);
  }

  @Override
  public void note(String message) {
    trace.weights.note(message);
  }

  @Override
  public Blocks apply(String name, List<Layer> layers, Blocks input) {
    Blocks blocks = input;
    for (int i = 0; i < layers.size(); i++) {
      try {
        blocks = layers.get(i).apply(blocks, scope(name + "." + (i + 1)));
      } catch (InputException e) {
        throw e.at("In layer " + (i + 1) + " of its " + name);
      }
    }
    return blocks;
  }

  private Expr stored(String name, Function<Weights.Source, Matrix> initial) {
    Expr leaf = trace.leaves.get(prefix + name);
    if (leaf == null) {
      leaf = trace.weights.leaf(prefix + name, initial);
      trace.leaves.put(prefix + name, leaf);
    }
    return leaf;
  }
}
