package dev.dkm.benchmarks;

import com.google.common.math.Quantiles;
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
import dev.dkm.api.spi.Recipe;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.probe.Workbench;
import dev.dkm.network.probe.Rig;
import dev.dkm.network.probe.RigLoss;
import dev.dkm.network.probe.RigModel;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;

/**
 * A model on random data, ready to step or to predict. The names are those of docs/benchmarks.md.
 */
final class Workload {
  static final String POOLED = "pooled";

  private static final int ROWS = 50_000;

  private final Workbench bench;
  private final Rig rig;
  private final Spec optimiser;
  private final boolean wide;

  /**
   * {@code pooled}, {@code conv-SCALE}, or {@code dense-INDUCING} with an optional {@code -outside}
   * for a plugin's kernel.
   */
  Workload(String name, int threads) {
    bench = new Workbench(threads, new Outsider());
    boolean images = !name.startsWith("dense");
    Shape features = images ? Shape.image(32, 32, 3) : Shape.row(9);
    wide = !images;
    int outputs = images ? 10 : 1;
    String recipe = name.equals(POOLED) ? name : images ? "resnet20" : "sparse";
    Plan plan =
        bench
            .create(Recipe.class, Spec.of(recipe))
            .plan(
                new DataSummary(ROWS, features, images, Task.REGRESSION, outputs, true),
                options(name));
    optimiser = name.equals(POOLED) ? plan.stages().get(0).optimiser() : Spec.of("adam");
    // The baseline has no linear term in its kernels.
    List<Spec> layers =
        plan.layers().stream()
            .map(layer -> layer.id().equals("kernel") ? layer.with("linear", false) : layer)
            .toList();
    RigModel design =
        new RigModel(
            plan.input(),
            layers,
            Spec.of(images ? "softmax" : "gaussian"),
            features,
            outputs,
            false,
            1,
            List.of(),
            images);
    Random random = new Random(0);
    rig =
        new Rig(
            bench,
            design,
            Matrix.of(batchSize(name), features.size(), (i, j) -> random.nextGaussian()),
            Matrix.of(
                batchSize(name),
                outputs,
                (i, j) -> !images ? random.nextGaussian() : i % outputs == j ? 1 : 0),
            Map.of());
  }

  private static Options options(String name) {
    if (name.equals(POOLED)) {
      return Options.DEFAULTS;
    }
    int size = Integer.parseInt(name.replaceAll("\\D", ""));
    return name.startsWith("conv")
        ? Options.DEFAULTS
            .with(Option.SCALE, size)
            .with(Option.KERNEL, Spec.of("normalised-gaussian"))
        : Options.DEFAULTS
            .with(Option.INDUCING, size)
            .with(Option.LAYERS, 2)
            .with(Option.KERNEL, Spec.of(name.endsWith("outside") ? "outside" : "rbf"));
  }

  static int batchSize(String name) {
    return name.startsWith("dense") ? 1024 : 256;
  }

  /** Forward, backward and the optimiser's update. */
  DoubleSupplier step() {
    RigLoss loss = rig.loss(ROWS);
    Optimiser updates = bench.create(Optimiser.class, optimiser);
    double[] point = loss.point();
    double[] state = new double[updates.stateSize(point.length)];
    double[] rates = DoubleStream.generate(() -> 0.01).limit(point.length).toArray();
    return () -> {
      double value = updates.step(loss, point, state, rates);
      if (Double.isNaN(value)) {
        throw new IllegalStateException(loss.failure());
      }
      return value;
    };
  }

  /**
   * The floating-point operations of an example's products in training; one in float64 counts as
   * two.
   */
  double work() {
    return (wide ? 4 : 2) * rig.loss(ROWS).multiplyAdds();
  }

  /** The median share of a step's time in which only one thread has work. */
  double serialShare() {
    DoubleSupplier step = step();
    double[] shares = new double[15];
    for (int i = 0; i < shares.length; i++) {
      long begun = System.nanoTime();
      long before = bench.parallelNanos();
      double loss = step.getAsDouble();
      double parallel = (double) (bench.parallelNanos() - before) / (System.nanoTime() - begun);
      shares[i] = Double.isFinite(loss) ? 1 - parallel : Double.NaN;
    }
    return Quantiles.median().compute(shares);
  }

  /** The latent mean and variance of a batch. */
  DoubleSupplier prediction() {
    Supplier<double[]> means = rig.predictor();
    return () -> means.get()[0];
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
