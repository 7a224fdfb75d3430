package dev.dkm.core.internal.preprocess;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import dev.dkm.core.internal.plugin.PluginLoader;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.samples.Samples;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FoldsTest {
  private static final Registry REGISTRY = new Registry(Set.copyOf(PluginLoader.onClassPath()));
  private static final Rules RULES = Rules.current(REGISTRY);

  @Test
  void groupsStayInOneFold() {
    Table data =
        Samples.wave(60, 1)
            .with(
                Column.of(
                    "site",
                    IntStream.range(0, 60).mapToObj(i -> "s" + i % 7).toArray(String[]::new)));
    Options options = Options.target("y").with(Option.GROUP, "site");
    TrainingData prepared = TrainingData.of(REGISTRY, data, options, RULES, Listener.SILENT);
    Folds folds =
        new Folds(
            prepared,
            prepared.encoder().encode(data, Listener.SILENT),
            options,
            3,
            0,
            RULES,
            Optional.empty());
    assertThat(
            IntStream.range(0, 3)
                .flatMap(k -> IntStream.of(folds.heldOut(k)).map(row -> row % 7).distinct()))
        .hasSize(7)
        .doesNotHaveDuplicates();
    assertThat(prepared.encoder().columns()).hasSize(3);
  }

  @Test
  void copiesStayInOneFoldThoughTheirSerialNumbersDiffer() {
    Folds folds =
        folds(
            Samples.wave(30, 1)
                .select(IntStream.range(0, 120).map(i -> i % 30).toArray())
                .with(Column.of("ticket", IntStream.range(0, 120).asDoubleStream().toArray())));
    assertThat(
            IntStream.range(0, 3)
                .flatMap(k -> IntStream.of(folds.heldOut(k)).map(row -> row % 30).distinct()))
        .hasSize(30)
        .doesNotHaveDuplicates();
    assertThat(IntStream.range(0, 120).filter(folds::isCopy)).hasSize(90);
  }

  @Test
  void rowsThatAreEqualByChanceAreNoCopies() {
    Random random = new Random(1);
    Folds folds =
        folds(
            Table.of(
                Column.of("a", random.ints(500, 0, 8).asDoubleStream().toArray()),
                Column.of("y", random.ints(500, 10, 15).asDoubleStream().toArray())));
    assertThat(IntStream.range(0, 500).filter(folds::isCopy)).isEmpty();
  }

  private static Folds folds(Table data) {
    Options options = Options.target("y");
    TrainingData prepared = TrainingData.of(REGISTRY, data, options, RULES, Listener.SILENT);
    return new Folds(
        prepared,
        prepared.encoder().encode(data, Listener.SILENT),
        options,
        3,
        0,
        RULES,
        Optional.empty());
  }
}
