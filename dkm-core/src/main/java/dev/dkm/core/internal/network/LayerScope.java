package dev.dkm.core.internal.network;

import dev.dkm.api.InputException;
import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.LayerContext;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.core.internal.preprocess.InputColumn;
import dev.dkm.engine.KeyedRandom;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;

/** One layer's view of the network that is being traced. */
public class LayerScope implements LayerContext {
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
    return new LayerScope(network, prefix) {
      @Override
      public Matrix sample(int count) {
        return network.weights.evaluate(features.apply(Expr.of(super.sample(count))));
      }
    };
  }

  @Override
  public Expr positive(String name, double initial) {
    if (!(initial > 0)) {
      throw new InputException(
          "The parameter '%s' starts at %s; give it a positive value.", name, initial);
    }
    return network.scalars.computeIfAbsent(
        prefix + name, key -> scalar(name, Math.log(initial)).exp());
  }

  @Override
  public Expr real(String name, double initial) {
    return network.scalars.computeIfAbsent(prefix + name, key -> scalar(name, initial));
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
    network.penalties.add(penalty);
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

  private Expr scalar(String name, double initial) {
    return matrix(name, RateGroup.HYPER, random -> Matrix.filled(1, 1, initial));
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
