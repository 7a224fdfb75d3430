package dev.dkm.testkit.internal;

import dev.dkm.api.Listener;
import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.InputLayer;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.Plugin;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.internal.data.Examples;
import dev.dkm.core.internal.engine.Backend;
import dev.dkm.core.internal.engine.KeyedRandom;
import dev.dkm.core.internal.engine.Program;
import dev.dkm.core.internal.engine.Workers;
import dev.dkm.core.internal.linalg.Factoriser;
import dev.dkm.core.internal.network.Architecture;
import dev.dkm.core.internal.network.Batch;
import dev.dkm.core.internal.network.Network;
import dev.dkm.core.internal.network.Weights;
import dev.dkm.core.internal.plugin.PluginLoader;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.train.Loss;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A tiny untrained network on a few points, whose blocks, loss and gradients can be looked at. */
public final class Rig {
  /** An input layer whose inducing inputs start at the first position of each example. */
  public static final Spec INPUT = Spec.of("rig-input");

  /** A layer that exposes its input to {@link #probes}. */
  public static final Spec PROBE = Spec.of("rig-probe");

  /** A layer that averages over positions. */
  public static final Spec POOL = Spec.of("rig-pool");

  private static final double STEP = 1e-6;

  private final Registry registry;
  private final Architecture architecture;
  private final Examples examples;
  private final Backend backend;
  private final Weights weights;

  /** Blocks as numbers; the data blocks run over examples, then positions. */
  public record Probe(Matrix ii, Matrix ti, Matrix t) {}

  public Rig(
      Registry registry,
      Architecture architecture,
      Matrix x,
      Matrix y,
      Map<String, Matrix> values) {
    this.registry = registry;
    this.architecture = architecture;
    this.examples = Examples.of(x, y);
    this.backend = architecture.backend(1, Workers.SERIAL, Factoriser.plain());
    this.weights =
        new Weights(
            values, new Weights.Source(0, count -> Batch.of(examples), backend, Listener.SILENT));
    network(Network.Mode.SETTLE);
  }

  /** The plugins on the class path, these, and the rig's own layers. */
  public static Registry registry(Plugin... plugins) {
    Map<Class<?>, Plugin> all = new LinkedHashMap<>();
    Stream.of(PluginLoader.onClassPath(), List.of(plugins), List.of(new Layers()))
        .flatMap(List::stream)
        .forEach(plugin -> all.put(plugin.getClass(), plugin));
    return new Registry(new LinkedHashSet<>(all.values()));
  }

  public static Architecture architecture(
      Spec input, List<Spec> layers, String likelihood, Shape features, int outputs) {
    return new Architecture(
        input, layers, Spec.of(likelihood), features, outputs, false, 1, false, false);
  }

  /** Standard normal entries, rounded so that they are easy to quote. */
  public static Matrix random(int rows, int columns, long seed) {
    Random random = new Random(seed);
    return Matrix.of(rows, columns, (i, j) -> Math.rint(100 * random.nextGaussian()) / 100);
  }

  public int rows() {
    return examples.size();
  }

  public Weights weights() {
    return weights;
  }

  public Network network(Network.Mode mode) {
    return new Network(registry, architecture, weights, mode, true);
  }

  /** Moves every parameter off its start, where symmetries could hide a fault. */
  public Rig shaken(long seed) {
    Loss loss = loss(examples.size() + 1);
    double[] point = loss.point();
    Random random = new Random(seed);
    Arrays.setAll(point, i -> point[i] + 0.2 * random.nextGaussian());
    loss.store(point);
    return this;
  }

  /** The loss on the examples, as a batch out of so many rows. */
  public Loss loss(int rows) {
    Loss loss =
        new Loss(
            network(Network.Mode.TRAIN),
            weights,
            rows,
            examples.size(),
            EnumSet.allOf(RateGroup.class),
            backend);
    loss.use(Program.local(Batch.of(examples), Workers.SERIAL), 1);
    return loss;
  }

  /** The prediction network, with its state frozen on the examples. */
  public Network finished() {
    network(Network.Mode.SETTLE)
        .freeze(exprs -> weights.evaluate(exprs, Batch.of(examples), backend));
    return network(Network.Mode.PREDICT);
  }

  /** The exposed blocks, in prediction. */
  public List<Probe> probes() {
    return finished().exposed().stream()
        .map(blocks -> new Probe(value(blocks.ii()), value(blocks.ti()), value(blocks.t())))
        .toList();
  }

  /** The value of a shared expression, or of a data one on the examples. */
  public Matrix value(Expr expr) {
    return value(expr, IntStream.range(0, examples.size()).toArray());
  }

  public Matrix value(Expr expr, int... rows) {
    if (expr.shape().isShared()) {
      return weights.evaluate(List.of(expr), Batch.of(examples, rows), backend).get(0);
    }
    double[] values =
        Program.prepare(List.of(expr), backend, weights::write)
            .rows(Batch.of(examples, rows), Workers.SERIAL)
            .get(0);
    return Weights.matrix(Shape.shared(values.length / expr.columns(), expr.columns()), values, 0);
  }

  /**
   * The first disagreement between the gradient and central differences, if any. The tolerance is a
   * hundred times the differences' own rounding error at this step.
   *
   * @param most how many entries of each parameter to try
   */
  public Optional<String> gradientFault(int rows, int most) {
    Loss loss = loss(rows);
    double[] point = loss.point();
    double value = loss.evaluate(point);
    if (Double.isNaN(value)) {
      return Optional.of(loss.failure());
    }
    double[] gradient = loss.gradient().clone();
    int at = 0;
    for (Map.Entry<String, Shape> parameter : loss.shapes().entrySet()) {
      int size = parameter.getValue().size();
      for (int entry :
          IntStream.of(KeyedRandom.of(0, parameter.getKey()).permutation(size))
              .limit(most)
              .toArray()) {
        double[] moved = point.clone();
        moved[at + entry] += STEP;
        double above = loss.evaluate(moved);
        moved[at + entry] -= 2 * STEP;
        double difference = (above - loss.evaluate(moved)) / (2 * STEP);
        if (!(Math.abs(difference - gradient[at + entry])
            <= 1e-6 * (1 + Math.abs(value) + Math.abs(difference)))) {
          return Optional.of(
              String.format(
                  Locale.ROOT,
                  "by entry %d of %s the formula's derivative is %.6g, but finite differences give"
                      + " %.6g",
                  entry,
                  parameter.getKey(),
                  gradient[at + entry],
                  difference));
        }
      }
      at += size;
    }
    return Optional.empty();
  }

  private static final class Layers implements Plugin {
    @Override
    public int apiVersion() {
      return API_VERSION;
    }

    @Override
    public void register(Extensions extensions) {
      extensions.add(
          InputLayer.class,
          INPUT.id(),
          "",
          settings ->
              (features, context) ->
                  Blocks.of(
                      features,
                      context.matrix(
                          "inducing",
                          RateGroup.INDUCING,
                          random -> {
                            Matrix sample = context.sample(Integer.MAX_VALUE);
                            return Matrix.of(sample.rows(), features.columns(), sample::get);
                          })));
      extensions.add(Layer.class, POOL.id(), "", settings -> (input, context) -> input.pooled());
      extensions.add(
          Layer.class,
          PROBE.id(),
          "",
          settings ->
              (input, context) -> {
                context.expose(input);
                return input;
              });
    }
  }
}
