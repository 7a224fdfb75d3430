package dev.dkm.core.internal.preprocess;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import dev.dkm.samples.Samples;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FoldsTest {
  @Test
  void groupsStayInOneFold() {
    Table data =
        Samples.wave(60, 1)
            .with(
                Column.of(
                    "site",
                    IntStream.range(0, 60).mapToObj(i -> "s" + i % 7).toArray(String[]::new)));
    Options options = Options.target("y").with(Option.GROUP, "site");
    TrainingData prepared = TrainingData.of(data, options, null, Rules.CURRENT, Listener.SILENT);
    Folds folds = new Folds(prepared, prepared.encoder().encode(data, Listener.SILENT), options, 3);
    assertThat(
            IntStream.range(0, 3)
                .flatMap(k -> IntStream.of(folds.heldOut(k)).map(row -> row % 7).distinct()))
        .hasSize(7)
        .doesNotHaveDuplicates();
    assertThat(prepared.encoder().inputs()).hasSize(3);
  }
}
