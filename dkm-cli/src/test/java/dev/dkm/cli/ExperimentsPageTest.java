package dev.dkm.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's campaign, with formulas for the laboratory. */
class ExperimentsPageTest {
  @TempDir Path folder;

  private String run(String command) {
    return new PageCommands(folder, new StringWriter()).run(command, 0);
  }

  private static String measured(String row) {
    double[] x = Stream.of(row.split(",")).limit(4).mapToDouble(Double::parseDouble).toArray();
    return x[3] > 115 ? ",,," : "," + x[0] * x[3] / 100 + "," + (3 * x[0] + x[2]) + "," + x[2] / 15;
  }

  @Test
  void theCampaignGoesFromItsDesignToItsTradeOff() throws IOException {
    List<String> commands =
        Files.readAllLines(Path.of("../docs/experiments.md")).stream()
            .filter(line -> line.startsWith("dkm "))
            .toList();
    run(commands.get(0));
    Path runs = folder.resolve("runs.csv");
    Files.write(
        runs,
        Files.readAllLines(runs).stream()
            .map(row -> row + (row.startsWith("resin") ? ",strength,cost,fumes" : measured(row)))
            .toList());
    List<String> outputs = commands.stream().skip(1).map(this::run).toList();
    List<String> next = Files.readAllLines(folder.resolve("next.csv"));
    assertThat(next)
        .hasSize(4)
        .first()
        .asString()
        .endsWith("cost_sd,fumes_prediction,fumes_sd,chance,score");
    assertThat(next.subList(1, 4))
        .allSatisfy(
            row ->
                assertThat(
                        Stream.of(row.split(","))
                            .limit(3)
                            .map(BigDecimal::new)
                            .reduce(BigDecimal.ZERO, BigDecimal::add))
                    .isEqualByComparingTo("100"));
    assertThat(outputs.get(2)).hasLineCount(2);
    assertThat(folder.resolve("report.html"))
        .content(StandardCharsets.UTF_8)
        .contains("\"tradeOff\"", "\"best\":true");
  }
}
