package dev.dkm.benchmarks;

import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.Kernel;
import dev.dkm.api.spi.Optimiser;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.Plugin;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Recipe;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.internal.data.Examples;
import dev.dkm.core.internal.engine.Backend;
import dev.dkm.core.internal.engine.Feed;
import dev.dkm.core.internal.engine.Program;
import dev.dkm.core.internal.engine.Workers;
import dev.dkm.core.internal.linalg.Factoriser;
import dev.dkm.core.internal.model.Member;
import dev.dkm.core.internal.network.Architecture;
import dev.dkm.core.internal.network.Batch;
import dev.dkm.core.internal.network.Network;
import dev.dkm.core.internal.network.Weights;
import dev.dkm.core.internal.plugin.PluginLoader;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.train.Loss;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A model on random data, ready to step or to predict. The names are those of docs/benchmarks.md.
 */
final class Workload {
  private static final int ROWS = 50_000;
  private static final Registry REGISTRY =
      new Registry(
          Stream.concat(PluginLoader.onClassPath().stream(), Stream.of(new Outsider()))
              .collect(Collectors.toSet()));

  private final Architecture architecture;
  private final Feed batch;
  private final Backend backend;
  private final Weights weights;

  /**
   * {@code conv-SCALE}, or {@code dense-INDUCING} with an optional {@code -outside} for a plugin's
   * kernel.
   */
  Workload(String name, int threads) {
    int size = Integer.parseInt(name.replaceAll("\\D", ""));
    boolean images = name.startsWith("conv");
    Shape features = images ? Shape.image(32, 32, 3) : Shape.row(9);
    int outputs = images ? 10 : 1;
    Options options =
        images
            ? Options.DEFAULTS
                .with(Option.SCALE, size)
                .with(Option.KERNEL, Spec.of("normalised-gaussian"))
            : Options.DEFAULTS
                .with(Option.INDUCING, size)
                .with(Option.LAYERS, 2)
                .with(Option.KERNEL, Spec.of(name.endsWith("outside") ? "outside" : "rbf"));
    Plan plan =
        REGISTRY
            .create(Recipe.class, Spec.of(images ? "resnet20" : "sparse"))
            .plan(new DataSummary(ROWS, features, images, Task.REGRESSION, outputs), options);
    // The baseline has no linear term in its kernels.
    List<Spec> layers =
        plan.layers().stream()
            .map(layer -> layer.id().equals("kernel") ? layer.with("linear", false) : layer)
            .toList();
    architecture =
        new Architecture(
            plan.input(),
            layers,
            Spec.of(images ? "softmax" : "gaussian"),
            features,
            outputs,
            false,
            1,
            false,
            images);
    Random random = new Random(0);
    Examples examples =
        Examples.of(
            Matrix.of(batchSize(name), features.size(), (i, j) -> random.nextGaussian()),
            Matrix.of(
                batchSize(name),
                outputs,
                (i, j) -> !images ? random.nextGaussian() : i % outputs == j ? 1 : 0));
    batch = Batch.of(examples);
    backend = architecture.backend(batch.size(), new Workers(threads), Factoriser.fastest());
    weights =
        new Weights(
            Map.of(),
            new Weights.Source(
                0,
                count ->
                    Batch.of(examples, IntStream.range(0, Math.min(count, batch.size())).toArray()),
                backend,
                Listener.SILENT));
  }

  static int batchSize(String name) {
    return name.startsWith("conv") ? 256 : 1024;
  }

  /** Forward, backward and Adam's update. */
  DoubleSupplier step() {
    Loss loss =
        new Loss(
            network(Network.Mode.TRAIN),
            weights,
            ROWS,
            batch.size(),
            EnumSet.allOf(RateGroup.class),
            backend);
    loss.use(Program.local(batch, backend.workers()), 0);
    Optimiser adam = REGISTRY.create(Optimiser.class, Spec.of("adam"));
    double[] point = loss.point();
    double[] state = new double[adam.stateSize(point.length)];
    double[] rates = DoubleStream.generate(() -> 0.01).limit(point.length).toArray();
    return () -> {
      double value = adam.step(loss, point, state, rates);
      if (Double.isNaN(value)) {
        throw new IllegalStateException(loss.failure());
      }
      return value;
    };
  }

  /** The latent mean and variance of a batch. */
  DoubleSupplier prediction() {
    network(Network.Mode.SETTLE).freeze(exprs -> weights.evaluate(exprs, batch, backend));
    Member member = new Member(REGISTRY, architecture, weights.values(), backend.workers());
    return () -> member.latents(batch, backend.workers()).mean(0, 0);
  }

  private Network network(Network.Mode mode) {
    return new Network(REGISTRY, architecture, weights, mode, true);
  }

  /** The RBF kernel as a plugin author would write it. */
  private static final class Outsider implements Plugin {
    @Override
    public int apiVersion() {
      return API_VERSION;
    }

    @Override
    public void register(Extensions extensions) {
      extensions.add(
          Kernel.class,
          "outside",
          "",
          settings ->
              (gram, parameters) ->
                  gram.squaredDistance()
                      .div(parameters.positive("scale", 1).square())
                      .div(2)
                      .negate()
                      .exp());
    }
  }
}
