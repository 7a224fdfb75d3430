package dev.dkm.inducing;

import static dev.dkm.samples.Samples.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.Dkm;
import dev.dkm.samples.Samples;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnKernelsTest {
  private static final Dkm DKM = Dkm.create();
  private static final Options ONE = Options.target("y").with(Option.FOLDS, 1);

  private static Column column(String name, int rows, IntToDoubleFunction value) {
    return Column.of(name, IntStream.range(0, rows).mapToDouble(value).toArray());
  }

  private static Table range(Table table, int from, int to) {
    return table.select(IntStream.range(from, to).toArray());
  }

  private static Options kernel(String text) {
    return ONE.with(Option.KERNEL, Samples.spec(text));
  }

  private static Table mixed() {
    return Table.of(
        column("t", 14, i -> 1000 + 7 * i + i * i % 5),
        column("a", 14, i -> i * 5 % 7 / 2.0),
        column("b", 14, i -> i * 3 % 4),
        column("c", 14, i -> i % 3),
        column("bit1", 14, i -> i % 2),
        column("bit2", 14, i -> i / 2 % 2),
        column("bit3", 14, i -> i / 4 % 2),
        column("bit4", 14, i -> i / 13),
        column("y", 14, i -> i * i * 3 % 11 + i * 5 % 7 / 2.0));
  }

  /** A trend and a cycle of 12.5 with a strong harmonic, at uneven times. */
  private static Table series(int rows) {
    Random random = new Random(1);
    double[] t =
        IntStream.range(0, rows).mapToDouble(i -> 5000 + i + random.nextDouble() / 2).toArray();
    return Table.of(
        Column.of("t", t),
        column(
            "y",
            rows,
            i ->
                t[i] / 30
                    + Math.sin(2 * Math.PI * t[i] / 12.5)
                    + 1.3 * Math.cos(4 * Math.PI * t[i] / 12.5)
                    + 0.1 * random.nextGaussian()));
  }

  @ParameterizedTest
  @CsvFileSource(resources = "/column-kernels.txt", delimiter = '|')
  void anExactGpMatchesThePythonLibraries(
      String kernel,
      double mean1,
      double mean2,
      double variance1,
      double variance2,
      double evidence) {
    Model model =
        DKM.fit(
            range(mixed(), 0, 12),
            kernel(kernel).with(Option.LIKELIHOOD, Samples.spec("gaussian(noise=0.5!)")));
    Predictions p = model.predict(range(mixed(), 12, 14));
    Samples.assertClose(
        new double[] {
          p.estimate(0).mean(),
          p.estimate(1).mean(),
          Math.pow(p.estimate(0).modelSd(), 2),
          Math.pow(p.estimate(1).modelSd(), 2),
          model.objective(0).get("total")
        },
        new double[] {mean1, mean2, variance1, variance2, evidence},
        1e-8,
        kernel);
    assertThat(model.hyperparameters(0).get("noise")).isCloseTo(0.5, Offset.offset(1e-12));
  }

  @ParameterizedTest
  @ValueSource(strings = {"gp", "exact", "sparse", "deep-kernel"})
  void everyModelFindsThePeriodAndSurvivesSaving(String kind) throws IOException {
    Table table = range(series(100), 0, 90);
    Model model =
        DKM.fit(
            table,
            kernel("rbf[t]+periodic[t]")
                .with(Option.MODEL, kind)
                .with(Option.INDUCING, 30)
                .with(Option.STEPS, kind.equals("exact") ? 40 : 150));
    assertThat(model.hyperparameters(0).get("periodic[t].period")).isBetween(12.4, 12.6);
    assertThat(model.evaluate(range(series(100), 90, 100)).get("rmse")).isLessThan(0.6);
    assertThat(Samples.answers(DKM.load(new ByteArrayInputStream(Samples.bytes(model))), table))
        .isEqualTo(Samples.answers(model, table));
  }

  @Test
  void aTimeSeriesFindsItsKernelAndTrainsOnTheLatestRows() {
    Samples.Notes notes = new Samples.Notes();
    Model model =
        DKM.fit(
            range(series(130), 0, 100),
            Options.target("y")
                .with(Option.TIME_COLUMN, "t")
                .with(Option.LEARNERS, List.of("series"))
                .with(Option.STEPS, 50),
            notes);
    assertThat(notes.text()).containsPattern("periodic\\[t]\\(period=12\\.[45]");
    assertThat(model.info().validation().orElseThrow().rows()).isEqualTo(40);
    assertThat(model.parameters(0).get("input/rows").rows()).isEqualTo(100);
    assertThat(model.evaluate(range(series(130), 100, 130)).get("rmse")).isLessThan(0.2);
  }

  @Test
  void aRandomWalkHasNoCycle() {
    Random random = new Random(2);
    double[] walk = DoubleStream.iterate(0, y -> y + random.nextGaussian()).limit(150).toArray();
    Samples.Notes notes = new Samples.Notes();
    DKM.fit(
        Table.of(column("t", 150, i -> i), Column.of("y", walk)),
        ONE.with(Option.TIME_COLUMN, "t").with(Option.MODEL, "gp").with(Option.STEPS, 1),
        notes);
    assertThat(notes.text()).contains("rbf[t]").doesNotContain("periodic");
  }

  @Test
  void aPriorHoldsAParameterBetweenItsValueAndTheFreeOne() {
    ToDoubleFunction<String> learned =
        given ->
            DKM.fit(series(40), kernel("rbf[t](lengthScale=" + given + ")"))
                .hyperparameters(0)
                .get("rbf[t].lengthScale");
    assertThat(learned.applyAsDouble("3!")).isEqualTo(3);
    assertThat(learned.applyAsDouble("3~0.01"))
        .isStrictlyBetween(learned.applyAsDouble("3") + 0.5, 3.0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gp", "sparse"})
  void aPrecomputedMatrixGivesTheModelOfItsKernel(String kind) {
    double[][] x = Samples.inputs(24, 2, 1);
    ToDoubleBiFunction<Integer, Integer> dot = (i, j) -> x[i][0] * x[j][0] + x[i][1] * x[j][1];
    Column y = column("y", 24, i -> x[i][0] - x[i][1] + Math.sin(i) / 5);
    Table gram =
        Table.of(
            IntStream.range(0, 20)
                .mapToObj(j -> column("k" + j, 24, i -> dot.applyAsDouble(i, j)))
                .toList());
    Options options = ONE.with(Option.MODEL, kind).with(Option.STEPS, 20).with(Option.FOLDS, 2);
    Model model = DKM.fit(range(gram.with(y), 0, 20), options.with(Option.PRECOMPUTED, true));
    Table fresh =
        range(gram.with(column("self", 24, i -> dot.applyAsDouble(i, i))).with(y), 20, 24);
    assertThat(model.evaluate(fresh).get("rmse")).isLessThan(0.6);
    if (kind.equals("gp")) {
      Table plain = Table.of(x).with(y);
      assertThat(model.evaluate(fresh).get("logLikelihood"))
          .isCloseTo(
              DKM.fit(range(plain, 0, 20), options.with(Option.KERNEL, Samples.spec("linear[x*]")))
                  .evaluate(range(plain, 20, 24))
                  .get("logLikelihood"),
              Offset.offset(1e-6));
    }
    assertRefused(() -> model.predict(gram.with(y)), "entry with itself");
    assertRefused(
        () -> DKM.fit(gram.with(y), ONE.with(Option.PRECOMPUTED, true)), "20 for 24 rows");
  }

  @Test
  void aPlainLengthScaleIsReportedInTheColumnsUnits() {
    Options options = ONE.with(Option.MODEL, "gp").with(Option.LINEAR, false);
    Model plain =
        DKM.fit(series(40), options.with(Option.KERNEL, Samples.spec("rbf(lengthScale=0.1)")));
    assertThat(plain.hyperparameters(0)).doesNotContainKey("1.kernel.linear");
    assertThat(plain.hyperparameters(0).get("1.kernel.lengthScale[t]"))
        .isCloseTo(
            DKM.fit(series(40), kernel("rbf[t](lengthScale=1)"))
                .hyperparameters(0)
                .get("rbf[t].lengthScale"),
            Offset.offset(0.1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rbf[tt] | try 't'
          rbf[y] | not an input column
          periodic[t](perid=3) | lengthScale, period
          periodic[t](period=-3) | positive value
          periodic[t](period=x) | 12, 12! or 12~0.1
          rbf[t | closing bracket
          rbff[t] | no kernel 'rbff'
          rbf[t](variance=1)*rbf[a](variance=2) | one variance
          """)
  void wrongKernelsAreRefused(String text, String words) {
    assertRefused(() -> DKM.fit(mixed(), kernel(text)), words);
  }

  @ParameterizedTest
  @CsvSource({
    "kernel,nonsense,true",
    "nu,3,true",
    "nu,3,false",
    "zca,true,false",
    "layers,2,false"
  })
  void anOptionWithoutEffectIsWarnedOfAndNotRecorded(String name, String value, boolean stack) {
    Options base = ONE.with(Option.STEPS, 1).with(Option.MODEL, "gp").with(Option.SEED, 1);
    Samples.Notes notes = new Samples.Notes();
    Model model =
        DKM.fit(
            mixed(),
            (stack
                    ? base.with(Option.STACK, Samples.specs("kernel"))
                    : base.with(Option.KERNEL, Spec.of("rbf")))
                .with(Options.of(Map.of(name, value))),
            notes);
    assertThat(notes.text()).contains("--" + name + " has no effect").containsOnlyOnce("no effect");
    assertThat(model.info().provenance().get("options"))
        .doesNotContain('"' + name + "\":" + (name.equals("kernel") ? "{\"id\":\"nonsense" : ""));
  }
}
