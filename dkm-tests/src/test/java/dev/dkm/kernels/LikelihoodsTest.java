package dev.dkm.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Densities;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Latent;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.Parameters;
import dev.dkm.api.spi.Plugin;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.api.spi.SideColumn;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.Dkm;
import dev.dkm.core.probe.Workbench;
import dev.dkm.network.probe.Rig;
import dev.dkm.network.probe.RigModel;
import dev.dkm.samples.Samples;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a likelihood can declare, tried with likelihoods that the library does not know. */
class LikelihoodsTest {
  @TempDir Path folder;

  private static final SideColumn SHIFT =
      new SideColumn(
          Option.text("shiftColumn", "NAME", "Added to the mean."), SideColumn.Kind.NUMBER);
  private static final SideColumn POOR =
      new SideColumn(Option.text("poorColumn", "NAME", "Marks noisy rows."), SideColumn.Kind.FLAG);
  private static final Plugin PLUGIN =
      Samples.plugin(
          offers -> {
            offers.add(SHIFT.option());
            offers.add(POOR.option());
            offers.add(Likelihood.class, "two-noises", "", settings -> new TwoNoises());
            offers.add(Likelihood.class, "varying", "", settings -> new Varying());
            offers.add(Likelihood.class, "exposed", "", settings -> new Exposed());
          });
  private static final Dkm OWN = Dkm.builder().plugin(PLUGIN).build();
  private static final Options GP =
      Options.target("y").with(Option.MODEL, "gp").with(Option.FOLDS, 1);

  /** Conjugate, with more noise in the flagged rows. */
  private static final class TwoNoises implements ScalarLikelihood {
    @Override
    public List<SideColumn> sideColumns() {
      return List.of(POOR);
    }

    @Override
    public Optional<Function<Parameters, Expr>> conjugateNoise() {
      return Optional.of(
          p -> p.positive("base", 0.1).plus(p.positive("more", 0.1).times(p.column(POOR))));
    }

    @Override
    public Expr logDensity(Expr y, Expr f, Parameters p) {
      return Densities.logNormal(y.minus(f).square(), conjugateNoise().orElseThrow().apply(p));
    }

    @Override
    public Conditional given(double f, ToDoubleFunction<String> learned) {
      return normal(
          f,
          learned.applyAsDouble("base")
              + learned.applyAsDouble("more") * learned.applyAsDouble("poorColumn"));
    }
  }

  /** The logarithm of the noise is a second latent function. */
  private static final class Varying implements ScalarLikelihood {
    @Override
    public List<String> latents() {
      return List.of("f", "logNoise");
    }

    @Override
    public Map<String, Double> start(double[] y) {
      return Map.of("logNoise", -1.0);
    }

    @Override
    public Expr logDensity(Expr y, Expr f, Parameters p) {
      return Densities.logNormal(y.minus(f).square(), p.latent("logNoise").mean().exp());
    }

    @Override
    public Optional<Expr> expectedLogDensity(Expr y, Expr mean, Expr variance, Parameters p) {
      Latent g = p.latent("logNoise");
      return Optional.of(
          y.minus(mean)
              .square()
              .plus(variance)
              .times(g.variance().div(2).minus(g.mean()).exp())
              .plus(g.mean())
              .plus(Math.log(2 * Math.PI))
              .times(-0.5));
    }

    @Override
    public Conditional given(double f, ToDoubleFunction<String> learned) {
      return normal(f, Math.exp(learned.applyAsDouble("logNoise")));
    }
  }

  /** Counts whose logarithm is shifted by a side column, and starts at its mean. */
  private static final class Exposed implements ScalarLikelihood {
    @Override
    public Support support() {
      return Support.COUNTS;
    }

    @Override
    public List<SideColumn> sideColumns() {
      return List.of(SHIFT);
    }

    @Override
    public Map<String, Double> start(double[] y) {
      return Map.of("f", Math.log(Arrays.stream(y).average().orElseThrow()));
    }

    @Override
    public Expr logDensity(Expr y, Expr f, Parameters p) {
      Expr log = f.plus(p.column(SHIFT));
      return log.times(y).minus(log.exp()).minus(y.plus(1).logGamma());
    }

    @Override
    public Conditional given(double f, ToDoubleFunction<String> learned) {
      double rate = Math.exp(f + learned.applyAsDouble("shiftColumn"));
      return normal(rate, rate);
    }
  }

  @Test
  void aConjugateLikelihoodGetsTheExactPosteriorAndReadsItsFlag() throws IOException {
    Random random = new Random(7);
    double[][] x = Samples.inputs(120, 1, 1);
    Table data =
        Table.of(
                x,
                IntStream.range(0, 120)
                    .mapToDouble(i -> x[i][0] + (i % 2 == 0 ? 0.05 : 1) * random.nextGaussian())
                    .toArray())
            .with(
                Column.of(
                    "poor",
                    IntStream.range(0, 120)
                        .mapToObj(i -> i % 2 == 0 ? "no" : "Yes")
                        .toArray(String[]::new)));
    Options options = GP.with(Option.LIKELIHOOD, Spec.of("two-noises")).with(POOR.option(), "poor");
    Model model = OWN.load(new ByteArrayInputStream(Samples.bytes(OWN.fit(data, options))));
    assertThat(model.info().inputs()).containsExactly("x1");
    Table rows = Table.of(Column.of("x1", 0.5, 0.5), Column.of("poor", 0, 1));
    assertThat(model.predict(rows).estimate(0).sd()).isCloseTo(0.05, within(0.015));
    assertThat(model.predict(rows).estimate(1).sd()).isCloseTo(1, within(0.25));
    assertThat(model.predictJoint(rows).mean().get(0, 0)).isCloseTo(0.5, within(0.03));
    Samples.assertRefused(
        () -> model.predict(Table.of(Column.of("x1", 0.5), Column.of("poor", "perhaps"))),
        "column 'poor'",
        "a flag");
  }

  @Test
  void aSecondLatentFunctionIsLearned() {
    Random random = new Random(7);
    Table data =
        Samples.table(
            Samples.inputs(150, 1, 1), x -> x[0] + (x[0] > 0 ? 1 : 0.1) * random.nextGaussian());
    Predictions predictions =
        OWN.fit(data, GP.with(Option.LIKELIHOOD, Spec.of("varying")).with(Option.STEPS, 1000))
            .predict(new double[] {-1}, new double[] {1});
    assertThat(predictions.estimate(0).sd()).isBetween(0.05, 0.2);
    assertThat(predictions.estimate(1).sd()).isBetween(0.7, 1.5);
  }

  @Test
  void quadratureOverTwoLatentFunctionsMatchesTheClosedForm() {
    Rig rig =
        new Rig(
                new Workbench(PLUGIN),
                RigModel.of(
                    Rig.INPUT, Samples.specs("kernel(nugget=0.1)"), "varying", Shape.row(2), 1),
                Rig.random(5, 2, 1),
                Rig.random(5, 1, 2),
                Map.of())
            .shaken(1);
    assertThat(rig.likelihood().quadrature(1, 0.2, 0.3))
        .isCloseTo(rig.likelihood().closedForm(1, 0.2, 0.3).orElseThrow(), within(1e-10));
    assertThat(rig.loss(10).gradientFault(5)).isEmpty();
  }

  @Test
  void trainingStartsFromTheDataAndASideColumnReachesTheCheckpoint() {
    Table data =
        Samples.table(Samples.inputs(30, 1, 1), x -> 5000).with(Column.of("shift", new double[30]));
    Options options =
        GP.with(Option.LIKELIHOOD, Spec.of("exposed"))
            .with(SHIFT.option(), "shift")
            .with(Option.STEPS, 4)
            .with(Option.RATE, 1e-6)
            .with(Option.STACK, Samples.specs("kernel(kernel=linear,bias=0)"));
    assertThatThrownBy(
            () ->
                OWN.fit(
                    data, options.with(Option.CHECKPOINT, folder.toString()), Samples.stopAt(2)))
        .isInstanceOf(CancellationException.class);
    Model model = OWN.resume(folder, data, Listener.SILENT);
    assertThat(Samples.bytes(model)).isEqualTo(Samples.bytes(OWN.fit(data, options)));
    Predictions predictions =
        model.predict(Table.of(Column.of("x1", 0, 0), Column.of("shift", 0, Math.log(2))));
    assertThat(model.parameters(0).get("output/offset0.f").get(0, 0)).isEqualTo(Math.log(5000));
    assertThat(predictions.estimate(0).mean()).isBetween(5000.0, 5500.0);
    assertThat(predictions.estimate(1).mean() / predictions.estimate(0).mean())
        .isCloseTo(2, within(1e-9));
  }

  private static ScalarLikelihood.Conditional normal(double mean, double variance) {
    return new ScalarLikelihood.Conditional(
        mean, variance, y -> Densities.normalCdf((y - mean) / Math.sqrt(variance)));
  }
}
