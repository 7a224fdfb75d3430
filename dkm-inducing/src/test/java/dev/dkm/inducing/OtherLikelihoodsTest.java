package dev.dkm.inducing;

import static dev.dkm.samples.Samples.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.api.Estimate;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Sums;
import dev.dkm.api.spi.ClassLikelihood;
import dev.dkm.api.spi.LayerContext;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.Parameters;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.api.spi.ScalarLikelihood.Support;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.Dkm;
import dev.dkm.samples.Samples;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;

class OtherLikelihoodsTest {
  private static final int ROWS = 2000;
  private static final Options GP =
      Options.target("y")
          .with(Option.MODEL, "gp")
          .with(Option.FOLDS, 1)
          .with(Option.INDUCING, 10)
          .with(Option.BATCH, 250);

  private final Random random = new Random(1);

  private static double gamma(int shape, Random random) {
    return DoubleStream.generate(random::nextExponential).limit(shape).sum();
  }

  private Table simulate(DoubleUnaryOperator draw) {
    return Samples.table(Samples.inputs(ROWS, 1, 3), x -> draw.applyAsDouble(Math.sin(1.5 * x[0])));
  }

  private static Model fit(Table table, String likelihood, Options more, Likelihood... own) {
    return Dkm.builder()
        .plugin(
            Samples.plugin(
                extensions ->
                    Stream.of(own)
                        .forEach(
                            made -> extensions.add(Likelihood.class, "own", "", settings -> made))))
        .build()
        .fit(table, GP.with(Option.LIKELIHOOD, Samples.spec(likelihood)).with(more));
  }

  private static Model recovers(
      Table table, String likelihood, Options more, Map<String, Double> truth) {
    Model model = fit(table, likelihood, more);
    truth.forEach(
        (name, value) ->
            assertThat(model.hyperparameters(0).get(name))
                .as(name)
                .isBetween(0.85 * value, 1.15 * value));
    return model;
  }

  private static void covers(Model model, Table table) {
    Table some = table.select(IntStream.range(0, 300).toArray());
    assertThat(model.evaluate(some).get("coverage90")).isBetween(0.85, 0.98);
    Estimate estimate = model.predict(some).estimate(0);
    assertThat(estimate.cdf(estimate.quantile(0.9))).isBetween(0.8999, 0.95);
  }

  @Test
  void negativeBinomial() {
    Table table =
        simulate(
            f -> {
              int count = -1;
              for (double left = Math.exp(3 + f) * gamma(8, random) / 8;
                  left > 0;
                  left -= random.nextExponential()) {
                count++;
              }
              return count;
            });
    covers(recovers(table, "negative-binomial", Options.DEFAULTS, Map.of("shape", 8.0)), table);
  }

  @Test
  void gammaOnALargeScale() {
    Table table = simulate(f -> 1e6 * Math.exp(f) * gamma(20, random) / 20);
    covers(recovers(table, "gamma", Options.DEFAULTS, Map.of("shape", 20.0)), table);
    assertRefused(() -> fit(simulate(f -> f), "gamma", Options.DEFAULTS), "column 'y'", "positive");
  }

  @Test
  void beta() {
    Table table =
        simulate(
            f -> {
              int a = (int) Math.round(40 / (1 + Math.exp(-f)));
              double first = gamma(a, random);
              return first / (first + gamma(40 - a, random));
            });
    covers(recovers(table, "beta", Options.DEFAULTS, Map.of("precision", 40.0)), table);
    assertRefused(() -> fit(simulate(f -> 1), "beta", Options.DEFAULTS), "between 0 and 1");
  }

  @Test
  void ordinal() {
    List<String> order = List.of("low", "fair", "good", "best");
    Table numbers =
        simulate(
            f -> {
              double z = 3 * f + 1.5 + Math.log(1 / random.nextDouble() - 1);
              return z < 0 ? 0 : z < 1.2 ? 1 : z < 3.7 ? 2 : 3;
            });
    Table table =
        Table.of(
            numbers.column("x1"),
            Column.of(
                "y",
                IntStream.range(0, ROWS)
                    .mapToObj(row -> order.get(Integer.parseInt(numbers.column("y").text(row))))
                    .toArray(String[]::new)));
    Model model =
        recovers(
            table,
            "ordinal",
            Options.DEFAULTS.with(Option.CLASS_ORDER, order),
            Map.of("gaps[0]", 1.2, "gaps[1]", 2.5));
    assertThat(model.info().classes()).isEqualTo(order);
    assertThat(model.predict(new double[] {0}).probabilities(0))
        .containsExactly(new double[] {0.182, 0.243, 0.475, 0.1}, Offset.offset(0.04));
    assertRefused(() -> fit(table, "ordinal", Options.DEFAULTS), "--class-order");
  }

  @Test
  void censoredAtALimit() {
    Table table = simulate(f -> Math.max(0, 300 + 1000 * f + 200 * random.nextGaussian()));
    Model model =
        recovers(table, "censored-gaussian(lower=0)", Options.DEFAULTS, Map.of("noise", 200.0));
    assertThat(model.predict(new double[] {-1}).estimate(0).cdf(0)).isGreaterThan(0.98);
    assertThat(model.predict(new double[] {1}).estimate(0).mean()).isBetween(1250.0, 1350.0);
  }

  @Test
  void censoredByAFlag() {
    double[] limits =
        DoubleStream.generate(() -> 50 + 10 * random.nextGaussian()).limit(ROWS).toArray();
    Table truth = simulate(f -> 50 + 10 * f + 3 * random.nextGaussian());
    IntToDoubleFunction y = truth.column("y").numbers().orElseThrow();
    Table table =
        Table.of(
            truth.column("x1"),
            Column.of(
                "y",
                IntStream.range(0, ROWS)
                    .mapToDouble(i -> Math.min(y.applyAsDouble(i), limits[i]))
                    .toArray()),
            Column.of(
                "cut",
                IntStream.range(0, ROWS)
                    .mapToDouble(i -> y.applyAsDouble(i) > limits[i] ? 1 : 0)
                    .toArray()));
    covers(
        recovers(
            table,
            "censored-gaussian",
            Options.DEFAULTS.with(Option.CENSORED_COLUMN, "cut"),
            Map.of("noise", 3.0)),
        truth);
  }

  @Test
  void aDensityMayHoldAVector() {
    ScalarLikelihood mixture =
        new ScalarLikelihood() {
          @Override
          public Support support() {
            return Support.UNSCALED;
          }

          @Override
          public Expr logDensity(Expr y, Expr f, Parameters parameters) {
            Expr widths = parameters.positives("widths", 0.2, 0.5);
            return Sums.logSumExpPerRow(y.minus(f).div(widths).square().div(-2).minus(widths.log()))
                .minus(Math.log(8 * Math.PI) / 2);
          }

          @Override
          public Conditional given(double f, ToDoubleFunction<String> learned) {
            return new Conditional(
                f,
                Math.pow(
                        Math.hypot(
                            learned.applyAsDouble("widths[0]"), learned.applyAsDouble("widths[1]")),
                        2)
                    / 2,
                y -> y < f ? 0 : 1);
          }
        };
    Table table = simulate(f -> f + (random.nextBoolean() ? 0.1 : 1) * random.nextGaussian());
    Model model = fit(table, "own", Options.DEFAULTS, mixture);
    assertThat(model.hyperparameters(0).get("widths[0]")).isBetween(0.085, 0.115);
    Estimate estimate = model.predict(new double[] {0}).estimate(0);
    assertThat(estimate.sd()).isBetween(0.65, 0.77);
    assertThat(Math.exp(estimate.logDensity(1))).isBetween(0.11, 0.13);
  }

  @Test
  void classProbabilitiesSeeLearnedParameters() {
    ClassLikelihood constant =
        new ClassLikelihood() {
          @Override
          public Expr expectedLogProbability(
              Expr oneHot, Expr mean, Expr variance, LayerContext context) {
            Expr share = context.bounded("share", 0.5, 0, 1);
            return Matrices.column(oneHot, 1).select(share, share.negate().plus(1)).log();
          }

          @Override
          public double[] probabilities(double[] mean, double variance) {
            return new double[] {0.5, 0.5};
          }

          @Override
          public double[] probabilities(
              double[] mean, double variance, ToDoubleFunction<String> learned) {
            return new double[] {
              1 - learned.applyAsDouble("share"), learned.applyAsDouble("share")
            };
          }
        };
    assertThat(
            fit(simulate(f -> random.nextDouble() < 0.2 ? 1 : 0), "own", Options.DEFAULTS, constant)
                .predict(new double[] {0})
                .probabilities(0)[1])
        .isBetween(0.17, 0.23);
  }

  @Test
  void aFitWorseThanTheMeanIsWarnedOf() {
    ScalarLikelihood shifted =
        new ScalarLikelihood() {
          @Override
          public Expr logDensity(Expr y, Expr f, Parameters parameters) {
            return y.minus(f).square().negate();
          }

          @Override
          public Conditional given(double f, ToDoubleFunction<String> learned) {
            return new Conditional(f + 3, 1, y -> y < f + 3 ? 0 : 1);
          }
        };
    Samples.Notes notes = new Samples.Notes();
    Dkm.builder()
        .plugin(
            Samples.plugin(
                extensions -> extensions.add(Likelihood.class, "own", "", settings -> shifted)))
        .build()
        .fit(
            simulate(f -> f),
            GP.with(Option.STEPS, 5).with(Option.LIKELIHOOD, Spec.of("own")),
            notes);
    assertThat(notes.text()).contains("worse than guessing the mean", "standardised");
  }
}
