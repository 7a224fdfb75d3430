package dev.dkm.inducing;

import static dev.dkm.samples.Samples.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.api.Explanation;
import dev.dkm.api.JointPrediction;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Scores;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.core.Dkm;
import dev.dkm.network.probe.Rig;
import dev.dkm.samples.Samples;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DecidingTest {
  private static final Dkm DKM = Dkm.create();
  private static final Options FIXED =
      Options.of(
          Map.of(
              "kernel",
              "rbf[x*](lengthScale=1!,variance=2!)",
              "likelihood",
              "gaussian(noise=0.1!)",
              "folds",
              1));
  private static final Options BLEND = Options.DEFAULTS.with(Option.STEPS, 30);

  private static Table range(Table table, int from, int to) {
    return table.select(IntStream.range(from, to).toArray());
  }

  private static Table line(int rows, double from, double to) {
    return Table.of(
        Column.of(
            "x1",
            IntStream.range(0, rows)
                .mapToDouble(i -> from + (to - from) * i / (rows - 1))
                .toArray()));
  }

  private static Options ask(Object... pairs) {
    return Options.of(
        IntStream.range(0, pairs.length / 2)
            .boxed()
            .collect(Collectors.toMap(i -> (String) pairs[2 * i], i -> pairs[2 * i + 1])));
  }

  @Test
  void aGpsCovarianceIsTheTextbooks() {
    Matrix found =
        DKM.fit(Table.of(new double[][] {{0}, {50}}, new double[] {1, 2}), FIXED)
            .predictJoint(line(2, 0.5, 1.5))
            .covariances()
            .get(0);
    DoubleBinaryOperator k = (a, b) -> 2 * Math.exp(-(a - b) * (a - b) / 2);
    Samples.assertClose(
        found.toArray(),
        Matrix.of(
                2,
                2,
                (i, j) ->
                    k.applyAsDouble(i + 0.5, j + 0.5)
                        - k.applyAsDouble(i + 0.5, 0) * k.applyAsDouble(0, j + 0.5) / 2.01)
            .toArray(),
        1e-8,
        "covariance");
  }

  @ParameterizedTest
  @CsvSource({
    "auto,4,gaussian",
    "full-rank,2,gaussian",
    "exact,2,gaussian",
    "sparse,3,gaussian",
    "sparse,1,student-t",
    "deep-kernel,1,gaussian"
  })
  void everyModelsCovarianceHasTheMarginalsAndItsDrawsHaveIt(
      String kind, int folds, String likelihood) {
    Model model =
        DKM.fit(
            Samples.wave(110, 1),
            ask("model", kind, "folds", folds, "steps", 10, "likelihood", likelihood));
    Table rows =
        Table.of(
            new double[][] {
              {0, 0, 0}, {0.01, 0, 0}, {1, 1, 1}, {-2, 1, 0}, {9, 0, 0}, {9.01, 0, 0}
            });
    JointPrediction joint = model.predictJoint(rows);
    Matrix c = joint.covariances().get(0);
    Matrix draws = model.sample(rows, ask("draws", 20_000)).get(0);
    assertThat(Rig.isPositiveDefinite(c)).isTrue();
    for (int i = 0; i < 6; i++) {
      assertThat(Math.sqrt(c.get(i, i)))
          .isCloseTo(model.predict(rows).estimate(i).modelSd(), Offset.offset(1e-12));
      for (int j = 0; j <= i; j++) {
        int a = i;
        int b = j;
        double found =
            IntStream.range(0, draws.columns())
                .mapToDouble(
                    d ->
                        (draws.get(a, d) - joint.mean().get(a, 0))
                            * (draws.get(b, d) - joint.mean().get(b, 0)))
                .average()
                .orElseThrow();
        assertThat(found)
            .isCloseTo(c.get(i, j), Offset.offset(0.05 * Math.sqrt(c.get(i, i) * c.get(j, j))));
      }
    }
    assertThat(c.get(0, 1) / Math.sqrt(c.get(0, 0) * c.get(1, 1))).isGreaterThan(0.8);
    assertThat(c.get(4, 5) / Math.sqrt(c.get(4, 4) * c.get(5, 5))).isGreaterThan(0.99);
  }

  @Test
  void drawsOfManyRowsAreSmoothAndRepeat() {
    Model model = DKM.fit(Samples.table(Samples.inputs(8, 1, 1), x -> x[0]), FIXED);
    Table grid = line(1500, -6, 6);
    Matrix draws = model.sample(grid, ask("draws", 200, "seed", 3)).get(0);
    assertThat(model.sample(grid, ask("draws", 200, "seed", 3))).containsExactly(draws);
    assertThat(
            IntStream.range(1, 1499)
                .mapToDouble(
                    i -> Math.abs(draws.get(i - 1, 0) - 2 * draws.get(i, 0) + draws.get(i + 1, 0)))
                .max()
                .orElseThrow())
        .isLessThan(0.005);
    double mean = model.predict(grid).estimate(1499).mean();
    assertThat(
            DoubleStream.of(draws.row(1499))
                .map(value -> Math.pow(value - mean, 2))
                .average()
                .orElseThrow())
        .isBetween(1.5, 2.6);
  }

  @Test
  void updatingAnExactGpEqualsARefit() {
    Table all = Samples.wave(40, 1);
    Model updated =
        DKM.update(DKM.fit(range(all, 0, 30), FIXED), range(all, 30, 40), Listener.SILENT);
    Samples.assertClose(
        Samples.answers(updated, all).stream().flatMap(List::stream).mapToDouble(x -> x).toArray(),
        Samples.answers(DKM.fit(all, FIXED), all).stream()
            .flatMap(List::stream)
            .mapToDouble(x -> x)
            .toArray(),
        1e-9,
        "predictions");
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "sparse", "gp"})
  void anUpdateLearnsANewRegionAndANewCategory(String kind) throws IOException {
    Function<Integer, Table> batch =
        site -> {
          double[] x =
              new Random(site)
                  .doubles(site == 0 ? 220 : 40, site == 1 ? 5 : 0, site == 1 ? 7 : 3)
                  .toArray();
          return Table.of(
              Column.of("x", x),
              Column.of(
                  "site",
                  IntStream.range(0, x.length)
                      .mapToObj(i -> site == 2 ? "new" : "s" + i % 2)
                      .toArray(String[]::new)),
              Column.of(
                  "y",
                  IntStream.range(0, x.length)
                      .mapToDouble(
                          i ->
                              Math.sin(2 * x[i])
                                  + (site == 2 ? -2 : i % 2)
                                  + 0.05 * Math.sin(i * i))
                      .toArray()));
        };
    Model model =
        DKM.fit(
            batch.apply(0),
            kind.equals("auto")
                ? BLEND.with(Option.TARGET, List.of("y"))
                : ask("target", "y", "model", kind, "inducing", 16, "steps", 100, "folds", 1));
    for (int site = 1; site <= 2; site++) {
      assertThat(model.evaluate(batch.apply(site)).get("rmse")).isGreaterThan(0.4);
      model =
          DKM.load(
              new ByteArrayInputStream(
                  Samples.bytes(DKM.update(model, batch.apply(site), Listener.SILENT))));
      assertThat(model.evaluate(batch.apply(site)).get("rmse")).isLessThan(0.25);
      assertThat(model.evaluate(batch.apply(0)).get("rmse")).isLessThan(0.2);
    }
  }

  @Test
  void aBlendTakesInUsualRowsWithoutTraining() {
    Table all = Samples.sectors(330, 3, 1);
    Samples.Notes notes = new Samples.Notes();
    Model before = DKM.fit(range(all, 0, 280), ask("model", "full-rank", "steps", 10));
    Model updated = DKM.update(before, range(all, 280, 330), notes);
    assertThat(notes.text()).contains("Added 50 rows");
    assertThat(updated.parameters(0).get("input/rows").rows())
        .isEqualTo(before.parameters(0).get("input/rows").rows() + 50);
    assertThat(updated.evaluate(all).get("accuracy")).isGreaterThan(0.95);
    assertRefused(() -> DKM.update(DKM.fit(all, Samples.QUICK), all, Listener.SILENT), "--init");
  }

  @Test
  void effectsAreExactShapleyValuesOnFourColumns() {
    double[][] x = Samples.inputs(20, 4, 1);
    Model model = DKM.fit(Samples.table(x, r -> r[0] * r[1] + Math.sin(r[2])), FIXED);
    double[] row = {1, -1, 0.5, 2};
    IntToDoubleFunction worth =
        set ->
            Stream.of(x)
                .mapToDouble(
                    other ->
                        model
                            .predict(
                                IntStream.range(0, 4)
                                    .mapToDouble(j -> (set >> j & 1) == 1 ? row[j] : other[j])
                                    .toArray())
                            .estimate(0)
                            .mean())
                .average()
                .orElseThrow();
    double[] weights = {1 / 4.0, 1 / 12.0, 1 / 12.0, 1 / 4.0};
    Explanation found = model.explain(Table.of(new double[][] {row})).get(0);
    Samples.assertClose(
        found.effects().toArray(),
        IntStream.range(0, 4)
            .mapToDouble(
                j ->
                    IntStream.range(0, 16)
                        .filter(set -> (set >> j & 1) == 0)
                        .mapToDouble(
                            set ->
                                weights[Integer.bitCount(set)]
                                    * (worth.applyAsDouble(set | 1 << j)
                                        - worth.applyAsDouble(set)))
                        .sum())
            .toArray(),
        1e-9,
        "effects");
    assertThat(found.baselines().get(0, 0)).isCloseTo(worth.applyAsDouble(0), Offset.offset(1e-9));
  }

  @Test
  void sampledEffectsAddUpAlsoWithAGap() {
    double[][] x = Samples.inputs(80, 7, 1);
    Model model = DKM.fit(Samples.table(x, r -> 3 * r[0] + r[1]), Samples.QUICK);
    Table rows = Table.of(new double[][] {{2, 0, 0, 0, 0, 0, 0}, {1, Double.NaN, 0, 0, 0, 0, 9}});
    Explanation found = model.explain(rows).get(0);
    assertThat(found.effects().get(0, 0)).isBetween(5.0, 7.0);
    for (int row = 0; row < 2; row++) {
      assertThat(found.baselines().get(row, 0) + DoubleStream.of(found.effects().row(row)).sum())
          .isCloseTo(model.predict(rows).estimate(row).mean(), Offset.offset(1e-9));
    }
    assertThat(model.predict(rows).flags(0)).isEmpty();
    assertThat(model.predict(rows).flags(1)).containsExactly("gap:x2", "outside:x7");
    assertRefused(
        () -> model.predict(rows, ask("strict", true), Listener.SILENT), "Row 2", "gap:x2");
  }

  @Test
  void embeddedRowsHaveTheGramMatrixAsInnerProducts() {
    Table table = Samples.wave(30, 1);
    Model model = DKM.fit(table, Samples.QUICK);
    for (int layer = 1; layer <= 2; layer++) {
      Matrix e = model.embed(table, ask("layer", layer));
      assertThat(IntStream.range(0, e.columns()).mapToDouble(k -> e.get(3, k) * e.get(7, k)).sum())
          .isCloseTo(model.grams(table, 0).get(layer - 1).get(3, 7), Offset.offset(1e-10));
    }
    assertRefused(() -> model.embed(table, ask("layer", 3)), "from 1 to 2");
    assertThat(
            DKM.fit(table, BLEND.with(Option.MODEL, "full-rank"))
                .embed(table, Options.DEFAULTS)
                .rows())
        .isEqualTo(30);
  }

  @Test
  void suggestionsAreValidDistinctAndNearTheOptimum() {
    Random random = new Random(1);
    double[] x = random.doubles(14, 0, 1).toArray();
    double[] n = random.ints(14, 1, 6).asDoubleStream().toArray();
    Model model =
        DKM.fit(
            Table.of(
                Column.of("x", x),
                Column.of("n", n),
                Column.of(
                    "kind",
                    IntStream.range(0, 14).mapToObj(i -> "k" + i % 2).toArray(String[]::new)),
                Column.of(
                    "y",
                    IntStream.range(0, 14)
                        .mapToDouble(i -> 10 * Math.pow(x[i] - 0.4, 2) + n[i] / 10 + i % 2)
                        .toArray())),
            Options.target("y"));
    Table next = (Table) model.suggest(ask("minimise", true, "count", 5, "bounds", "x=0:1")).rows();
    assertThat(Double.parseDouble(next.column("x").text(0))).isBetween(0.25, 0.55);
    assertThat(next.column("kind").text(0)).isEqualTo("k0");
    assertThat(IntStream.range(0, 5).mapToObj(next.column("n")::text))
        .allMatch(text -> text.matches("[1-5]"));
    assertThat(
            IntStream.range(0, 5)
                .mapToObj(
                    row ->
                        next.column("n").text(row)
                            + next.column("kind").text(row)
                            + Math.round(50 * Double.parseDouble(next.column("x").text(row)))))
        .doesNotHaveDuplicates();
    assertRefused(
        () -> model.suggest(ask("minimise", true, "bounds", "x=1:0")), "lower value first");
    assertRefused(() -> model.suggest(ask("minimise", true, "bounds", "z=0:1")), "names no input");
    assertRefused(() -> model.suggest(Options.DEFAULTS), "--maximise");
  }

  @Test
  void aClassifierAsksForLabelsNearItsBoundary() {
    double[][] x = Samples.inputs(100, 1, 1);
    Model model = DKM.fit(Samples.table(x, r -> r[0] > 0 ? 1 : 0), Samples.QUICK);
    Table pool = line(21, -2, 2);
    assertThat(
            Double.parseDouble(
                ((Table) model.suggest(pool, ask("explore", true, "count", 3)).rows())
                    .column("x1")
                    .text(0)))
        .isBetween(-0.5, 0.5);
    assertRefused(() -> model.sample(pool, Options.DEFAULTS), "regression");
    assertThat(model.predict(pool, ask("threshold", 0), Listener.SILENT).label(0)).isEqualTo("1");
    Scores scores =
        model.evaluate(
            Table.of(new double[][] {{-1}, {-0.5}, {0.5}, {1}}, new double[] {0, 1, 0, 1}));
    assertThat(scores.get("auc")).isEqualTo(0.75);
    assertThat(scores.baseline().get("accuracy")).isEqualTo(0.5);
  }

  @Test
  void scoresStandBesideThoseOfTheTrainingMean() {
    Model model = DKM.fit(Table.of(new double[][] {{0}, {50}}, new double[] {1, 3}), FIXED);
    Scores scores = model.evaluate(Table.of(new double[][] {{20}, {30}}, new double[] {4, 6}));
    assertThat(scores.baseline().get("mae")).isEqualTo(3);
    assertThat(scores.get("r2")).isCloseTo(-9, Offset.offset(1e-9));
    assertThat(scores.targets().get("y")).isEqualTo(scores.metrics());
  }
}
