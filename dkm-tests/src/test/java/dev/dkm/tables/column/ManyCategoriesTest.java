package dev.dkm.tables.column;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.input.ColumnKind;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.core.Dkm;
import dev.dkm.samples.Samples;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ManyCategoriesTest {
  private static final Dkm DKM = Dkm.create();
  private static final Options QUICK = Options.target("y").with(Option.STEPS, 60);

  private static Table stores(int rows, int levels, long seed) {
    Random random = new Random(seed);
    int[] store = random.ints(rows, 0, levels).toArray();
    double[] x = random.doubles(rows).toArray();
    return Table.of(
        Column.of(
            "store", IntStream.of(store).mapToObj(level -> "s" + level).toArray(String[]::new)),
        Column.of("x", x),
        Column.of(
            "y",
            IntStream.range(0, rows)
                .mapToDouble(
                    row -> 2 * Math.sin(store[row] * 12.3) + x[row] + 0.2 * random.nextGaussian())
                .toArray()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"full-rank", "full-rank,boosting"})
  void eachHasItsOwnEffectAndANewOneIsDoubted(String learners, @TempDir Path folder)
      throws IOException {
    Table data = stores(500, 72, 1);
    Options options = QUICK.with(Option.LEARNERS, List.of(learners.split(",")));
    assertThatThrownBy(
            () ->
                DKM.fit(
                    data,
                    options.with(Option.CHECKPOINT, folder.toString()),
                    Samples.stopAt(learners.contains(",") ? 190 : 50)))
        .isInstanceOf(CancellationException.class);
    byte[] bytes = Samples.bytes(DKM.resume(folder, data, Listener.SILENT));
    assertThat(bytes).isEqualTo(Samples.bytes(DKM.fit(data, options)));
    Model model = DKM.load(new ByteArrayInputStream(bytes));
    assertThat(model.evaluate(stores(500, 72, 2)).get("rmse")).isLessThan(0.27);
    Predictions three =
        model.predict(
            Table.of(Column.of("store", "s70", "S70", "new"), Column.of("x", 0.5, 0.5, 0.5)));
    assertThat(three.estimate(1).mean()).isEqualTo(three.estimate(0).mean());
    assertThat(three.flags(2)).containsExactly("unseen:store");
    assertThat(three.estimate(2).sd()).isGreaterThan(3 * three.estimate(0).sd());
  }

  @Test
  void noneIsMergedAndTheFeaturesStayFew() {
    ColumnText cells = new ColumnText(stores(60_000, 20_000, 1), "store");
    InputColumn column =
        new CategoryKind()
            .fit(
                cells,
                new ColumnKind.Request(false, false, false, 3, Options.DEFAULTS, Listener.SILENT))
            .column()
            .orElseThrow();
    assertThat(column.values()).hasSize((int) cells.labels().distinct().count());
    assertThat(column.width()).isLessThan(20);
  }

  @Test
  void aModelWithoutTheFullRankPartKeepsItsIndicators() {
    assertThat(
            DKM.fit(
                    stores(600, 80, 1),
                    Samples.QUICK.with(Option.TARGET, List.of("y")).with(Option.STEPS, 1))
                .parameters(0)
                .get("input/inducing")
                .columns())
        .isEqualTo(81);
  }
}
