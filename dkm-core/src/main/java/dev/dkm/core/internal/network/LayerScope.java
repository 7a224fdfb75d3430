package dev.dkm.core.internal.network;

import dev.dkm.api.InputException;
import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.math.Sums;
import dev.dkm.api.spi.ColumnKernel;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.LayerContext;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.core.internal.format.Prefixes;
import dev.dkm.core.internal.plugin.Given;
import dev.dkm.core.internal.preprocess.InputColumn;
import dev.dkm.engine.KeyedRandom;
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
public class LayerScope implements LayerContext, Given.Target {
  private final Network network;
  private final String prefix;

  public LayerScope(Network network, String prefix) {
    this.network = network;
    this.prefix = prefix;
  }

  /** What the names of its parameters start with. */
  public final String prefix() {
    return prefix;
  }

  /** The table's columns that make up the features; none if they are not known. */
  public final List<InputColumn> columns() {
    return network.architecture().columns();
  }

  /**
   * A full-rank layer's inducing inputs: a batch of up to so many rows in training, and then the
   * stored ones.
   */
  public final Expr rows(int batch) {
    return network.mode == Network.Mode.PREDICT
        ? solved("rows")
        : Batch.gather(network.features, batch);
  }

  /** State that was worked out after training. */
  public final Expr solved(String name) {
    return stored(
        name,
        source -> {
          throw new IllegalStateException(prefix + name + " has not been frozen");
        });
  }

  /** This scope for a nested input layer, whose features are a function of each row's. */
  public final LayerScope through(UnaryOperator<Expr> features) {
    network.inducingSpace = features;
    return new LayerScope(network, prefix) {
      @Override
      public Matrix sample(int count) {
        return network.weights.evaluate(features.apply(Expr.of(super.sample(count))));
      }
    };
  }

  @Override
  public Expr positive(String name, double initial) {
    return declare(name, Range.POSITIVE, 1, j -> Range.POSITIVE.checked(name, initial));
  }

  /** The same, where working out the start takes data. */
  public final Expr positive(String name, DoubleSupplier initial) {
    return declare(name, Range.POSITIVE, 1, j -> initial.getAsDouble());
  }

  @Override
  public Expr real(String name, double initial) {
    return declare(name, Range.REAL, 1, j -> initial);
  }

  @Override
  public Expr bounded(String name, double initial, double low, double high) {
    if (!Double.isFinite(high - low)) {
      throw new InputException(
          "The parameter '%s' has a bound that is not finite; use positive or real.", name);
    }
    return declare(name, new Range(low, high), 1, j -> initial);
  }

  @Override
  public Expr positives(String name, double... initial) {
    return declare(name, Range.POSITIVE, initial.length, j -> initial[j]);
  }

  @Override
  public Expr reals(String name, double... initial) {
    return declare(name, Range.REAL, initial.length, j -> initial[j]);
  }

  @Override
  public final Expr with(Map<String, Given> givens, Supplier<Expr> formula) {
    network.givens.putAll(Prefixes.add(prefix, givens));
    Expr result = formula.get();
    Set<String> declared = new TreeSet<>(Prefixes.strip(prefix, network.scalars).keySet());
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

  public final Architecture architecture() {
    return network.architecture();
  }

  /** The present value of a formula of parameters. */
  public final Matrix value(Expr shared) {
    return network.weights.value(shared);
  }

  /** Whether a test, made once before training, was positive. The formula may depend on it. */
  public final boolean holds(String name, Supplier<Expr> test) {
    initial(name, 0, test);
    return network.weights.fact(prefix + name) > 0;
  }

  /**
   * The most dimensions that the points of some blocks span: a table's features, or else any
   * number.
   */
  public final int dimensions(Blocks blocks) {
    return blocks.equals(network.linear) ? network.features.columns() : Integer.MAX_VALUE;
  }

  /**
   * This scope for a kernel that is given its columns already scaled, so that its own parameter of
   * this name is 1.
   */
  public final LayerScope without(String pinned, Runnable asked) {
    return new LayerScope(network, prefix) {
      @Override
      public Expr positive(String name, double initial) {
        if (!name.equals(pinned)) {
          return super.positive(name, initial);
        }
        asked.run();
        return Expr.of(1);
      }
    };
  }

  /**
   * The first target of the rows that {@link #sample} gives; for classes, the first one's
   * indicator.
   */
  final double[] sampleTarget(int count) {
    int outputs = architecture().outputs();
    Matrix y = network.weights.sample(Leaf.Data.TARGETS.expr(Shape.row(outputs)), count);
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
      Range range,
      int count,
      IntToDoubleFunction initial,
      Function<IntToDoubleFunction, Expr> learned) {
    Expr known = network.scalars.get(prefix + name);
    if (known != null) {
      return known;
    }
    Given given = network.givens.get(prefix + name);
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
      network.penalise("priors", Sums.total(error.div(given.spread()).square()).div(2));
    }
    network.scalars.put(prefix + name, value);
    return value;
  }

  private Expr declare(String name, Range range, int count, IntToDoubleFunction initial) {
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
    network.groups.put(prefix + name, group);
    return stored(name, source -> initial.apply(KeyedRandom.of(source.seed(), prefix + name)));
  }

  @Override
  public LayerScope scope(String name) {
    return new LayerScope(network, prefix + name + "/");
  }

  @Override
  public boolean isTraining() {
    return network.mode == Network.Mode.TRAIN;
  }

  @Override
  public boolean learnsGrams() {
    return network.learnsGrams;
  }

  @Override
  public void penalise(Expr penalty) {
    if (!penalty.shape().equals(Shape.SCALAR)) {
      throw new InputException("A penalty is %s; sum it to a shared scalar.", penalty.shape());
    }
    network.penalise(prefix.substring(0, prefix.indexOf('/')), penalty);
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
            network
                .weights
                .evaluate(
                    network.ready(List.of(value.get())),
                    source.sample().apply(examples),
                    source.backend())
                .get(0));
  }

  @Override
  public Expr frozen(String name, Expr duringTraining, Expr value) {
    if (network.mode == Network.Mode.PREDICT) {
      return solved(name);
    }
    network.frozen.put(prefix + name, value);
    return duringTraining;
  }

  @Override
  public Matrix sample(int count) {
    return network.weights.sample(network.features, count);
  }

  @Override
  public void expose(Blocks blocks) {
    network.exposed.add(blocks);
  }

  @Override
  public void note(String message) {
    network.weights.note(message);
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
    Expr leaf = network.leaves.get(prefix + name);
    if (leaf == null) {
      leaf = network.weights.leaf(prefix + name, initial);
      network.leaves.put(prefix + name, leaf);
    }
    return leaf;
  }
}
