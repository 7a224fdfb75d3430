package dev.dkm.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import dev.dkm.core.Dkm;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class VerdictTest {
  @Test
  @SuppressWarnings("unchecked")
  void aRareClassOpensTheReportAndCostsGiveAThreshold() {
    Table table =
        Table.of(
            Column.of("x", new Random(1).doubles(60).toArray()),
            Column.of(
                "y",
                IntStream.range(0, 60)
                    .mapToObj(row -> row % 10 == 0 ? "rare" : "ok")
                    .toArray(String[]::new)));
    Model model =
        Dkm.create().fit(table, Options.target("y").with(Option.STEPS, 5).with(Option.FOLDS, 1));
    Function<Options, Map<String, Object>> report =
        options -> new ReportData(model, table, true, options, Listener.SILENT).all("");
    assertThat(
            ((List<String>)
                    report.apply(Options.DEFAULTS.with(Option.THRESHOLD, 1.0)).get("verdict"))
                .get(0))
        .isEqualTo(
            "The model misses 6 of the 6 rows of the rare class 'rare', takes 0 others for it, and"
                + " is right for 90.0% of these 60 rows.");
    assertThat(
            ((List<String>)
                    report.apply(Options.DEFAULTS.with(Option.THRESHOLD, 0.0)).get("verdict"))
                .get(0))
        .contains("misses 0 of the 6", "takes 54 others");
    assertThat((List<String>) report.apply(Options.DEFAULTS).get("verdict"))
        .anyMatch(line -> line.startsWith("It was trained on these rows"));
    assertThat(
            (String)
                report.apply(Options.DEFAULTS.with(Option.COSTS, List.of("rare=19"))).get("advice"))
        .contains("--threshold 0.05,");
    assertThatThrownBy(() -> report.apply(Options.DEFAULTS.with(Option.COSTS, List.of("10"))))
        .hasMessageContaining("rare=10,ok=1");
  }
}
