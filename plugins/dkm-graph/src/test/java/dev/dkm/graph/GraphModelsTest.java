package dev.dkm.graph;

import static dev.dkm.samples.Samples.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.Scores;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.Dkm;
import dev.dkm.samples.Samples;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GraphModelsTest {
  private static final Dkm DKM = Dkm.create();
  private static final Options BRIEF =
      Options.target("y").with(Option.STEPS, 40).with(Option.FOLDS, 2);
  private static final Model MODEL = saved(DKM.fit(Made.linked(300, 1), BRIEF));

  private static Model saved(Model model) {
    try {
      return DKM.load(new ByteArrayInputStream(Samples.bytes(model)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static double[] means(Model model, Table rows) {
    Predictions made = model.predict(rows);
    return IntStream.range(0, rows.rows()).mapToDouble(row -> made.estimate(row).mean()).toArray();
  }

  @Test
  void aSavedModelPredictsAnotherGraph() {
    Scores scores = MODEL.evaluate(Made.linked(900, 2));
    assertThat(scores.get("rmse")).isLessThan(0.15);
    assertThat(scores.get("coverage90")).isBetween(0.8, 0.99);
  }

  @ParameterizedTest
  @ValueSource(strings = {"graph", "graph-gp", "neighbours"})
  void renumberingTheNodesChangesNoPrediction(String kind) {
    Model model =
        saved(DKM.fit(Made.linked(150, 1), BRIEF.with(Option.MODEL, kind).with(Option.FOLDS, 1)));
    int[] order = KeyedRandom.of(1, "order").permutation(150);
    double[] before = means(model, Made.linked(150, 1));
    UnaryOperator<Column> renamed =
        ids ->
            Column.of(
                ids.name(),
                IntStream.range(0, ids.size())
                    .mapToObj(row -> "n" + (149 - Integer.parseInt(ids.text(row).substring(1))))
                    .toArray(String[]::new));
    Table nodes = Made.nodes(150, 1).select(order);
    Table other =
        GraphPlugin.link(
            nodes.replacing(renamed.apply(nodes.column("id"))),
            Table.of(Made.ring(150).select(order).columns().stream().map(renamed).toList()),
            Options.DEFAULTS);
    assertThat(DoubleStream.of(before).distinct().count()).isGreaterThan(50);
    assertThat(means(model, other))
        .containsExactly(
            IntStream.of(order).mapToDouble(row -> before[row]).toArray(), within(1e-9));
  }

  @Test
  void aGraphThatGrowsKeepsThePredictionsFarFromItsNewNodes() {
    Table nodes = Made.nodes(302, 1);
    Table old =
        GraphPlugin.link(
            nodes.select(IntStream.range(0, 300).toArray()), Made.ring(300), Options.DEFAULTS);
    Table grown =
        GraphPlugin.link(
            nodes,
            Made.edges(
                Stream.concat(
                        IntStream.range(0, 300).mapToObj(i -> "n" + i + " n" + (i + 1) % 300),
                        Stream.of("n300 n0"))
                    .toArray(String[]::new)),
            Options.DEFAULTS);
    double[] before = means(MODEL, old);
    double[] after = means(MODEL, grown);
    assertThat(Arrays.copyOfRange(after, 20, 280))
        .containsExactly(Arrays.copyOfRange(before, 20, 280), within(1e-9));
    assertThat(after[0]).isNotEqualTo(before[0]);
    assertThat(means(MODEL, grown.select(301, 0))).containsExactly(after[301], after[0]);
  }

  @Test
  void heldOutLabelsStayUnseen() {
    Table nodes =
        Made.nodes(240, 1).replacing(Column.of("y", new Random(5).doubles(240).toArray()));
    Scores held =
        DKM.fit(
                GraphPlugin.link(nodes, Made.ring(240), Options.DEFAULTS),
                BRIEF.with(Option.MODEL, "graph").with(Option.NU, List.of(0.0)))
            .info()
            .validation()
            .orElseThrow();
    assertThat(held.get("rmse")).isGreaterThan(0.97 * held.get("baselineRmse"));
  }

  @Test
  void threadsAndAStopChangeNoBit(@TempDir Path folder) {
    Table rows = Made.linked(1200, 1);
    Options options = BRIEF.with(Option.MODEL, "graph").with(Option.FOLDS, 1).with(Option.STEPS, 8);
    Dkm three = Dkm.builder().threads(3).build();
    assertThatThrownBy(
            () ->
                three.fit(
                    rows, options.with(Option.CHECKPOINT, folder.toString()), Samples.stopAt(4)))
        .isInstanceOf(CancellationException.class);
    assertRefused(
        () ->
            three.resume(
                folder,
                GraphPlugin.link(Made.nodes(1200, 1), Made.ring(1199), Options.DEFAULTS),
                Listener.SILENT),
        "changed");
    assertThat(means(three.resume(folder, rows, Listener.SILENT), rows))
        .containsExactly(means(Dkm.builder().threads(1).build().fit(rows, options), rows));
  }

  @Test
  void theGramMatrixIsThatOfTheEmbedding() {
    Table some = Made.linked(300, 1).select(4, 9);
    Model model =
        DKM.fit(
            Made.linked(300, 1),
            BRIEF
                .with(Option.MODEL, "graph")
                .with(Option.FOLDS, 1)
                .with(Option.KERNEL, Spec.of("matern32")));
    Options layer = Options.DEFAULTS.with(Option.LAYER, 2);
    Matrix e = model.embed(some, layer);
    assertThat(model.gram(some, layer, Listener.SILENT).get(0, 1))
        .isNotZero()
        .isCloseTo(
            IntStream.range(0, e.columns()).mapToDouble(j -> e.get(0, j) * e.get(1, j)).sum(),
            within(1e-9));
    assertThat(model.hyperparameters(0)).containsKey("2.graph.own");
  }

  @Test
  void aNeighboursWordsTellOfAClassAndOnlyInTheLinksDirection() {
    Random random = new Random(1);
    int[] topics = random.ints(400, 0, 2).toArray();
    Table nodes =
        Table.of(
            Made.nodes(400, 1).column("id"),
            Column.of(
                "title",
                IntStream.of(topics)
                    .mapToObj(
                        topic ->
                            random
                                .ints(8, 0, 30)
                                .mapToObj(
                                    word ->
                                        (word < 15 ? "common" : topic == 0 ? "river" : "stone")
                                            + (char) ('a' + word % 15))
                                .collect(Collectors.joining(" ")))
                    .toArray(String[]::new)),
            Column.of(
                "y",
                IntStream.range(0, 400)
                    .mapToObj(i -> "cites " + topics[(i + 1) % 400])
                    .toArray(String[]::new)));
    Options options =
        BRIEF
            .with(GraphPlugin.DIRECTED, true)
            .with(Option.LEARNERS, List.of("graph", "neighbours"));
    assertThat(
            DKM.fit(GraphPlugin.link(nodes, Made.ring(400), options), options)
                .info()
                .validation()
                .orElseThrow()
                .get("accuracy"))
        .isGreaterThan(0.95);
  }

  @Test
  void whatCannotWorkSaysWhy() {
    Table linked = Made.linked(30, 1);
    assertRefused(() -> MODEL.predict(Made.nodes(30, 1)), "--edges");
    assertRefused(
        () -> MODEL.predict(linked.replacing(Column.of("x", new double[30]))),
        "'x'",
        "link them again");
    assertRefused(() -> MODEL.explain(linked), "linked");
    assertRefused(() -> DKM.update(MODEL, linked, Listener.SILENT), "linked rows");
    assertRefused(() -> DKM.fit(Made.nodes(30, 1), BRIEF.with(Option.MODEL, "graph")), "--edges");
    assertRefused(
        () ->
            DKM.fit(
                Made.nodes(30, 1),
                BRIEF.with(Option.STACK, Samples.specs("kernel", "graph", "kernel"))),
        "--edges");
  }

  @Test
  void aNamedGroupGetsItsEffect() {
    Table nodes = Made.nodes(300, 1);
    IntUnaryOperator site = row -> row / 3 % 10;
    Table shifted =
        nodes
            .replacing(
                Column.of(
                    "y",
                    IntStream.range(0, 300)
                        .mapToDouble(
                            row ->
                                new ColumnText(nodes, "y").number(row)
                                    + site.applyAsInt(row) % 2 * 2)
                        .toArray()))
            .with(
                Column.of(
                    "site",
                    IntStream.range(0, 300)
                        .mapToObj(row -> "s" + site.applyAsInt(row))
                        .toArray(String[]::new)));
    Table linked = GraphPlugin.link(shifted, Made.ring(300), Options.DEFAULTS);
    double[] made = means(saved(DKM.fit(linked, BRIEF.with(Option.GROUP, "site"))), linked);
    assertThat(
            IntStream.range(0, 100)
                .map(k -> 3 * k)
                .mapToDouble(row -> made[row] * (site.applyAsInt(row) % 2 == 1 ? 1 : -1) / 50)
                .sum())
        .isCloseTo(2, within(0.5));
  }
}
