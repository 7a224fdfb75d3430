package dev.dkm.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands of the manual's page. */
class DecidingPageTest {
  @TempDir Path folder;

  private final StringWriter err = new StringWriter();

  private String run(String command, int status) {
    return new PageCommands(folder, err).run(command, status);
  }

  @Test
  void everyCommandWorks() throws IOException {
    List<String> lines =
        Files.readAllLines(Path.of("../dkm-data/src/main/resources/dev/dkm/data/concrete.csv"));
    Files.write(
        folder.resolve("mixes.csv"),
        IntStream.range(0, lines.size()).filter(i -> i % 4 == 0).mapToObj(lines::get).toList());
    Files.write(
        folder.resolve("new.csv"),
        IntStream.range(0, lines.size())
            .filter(i -> i == 0 || i % 100 == 1)
            .mapToObj(lines::get)
            .toList());
    Map<String, String> outputs = new HashMap<>();
    Files.readAllLines(Path.of("../docs/deciding.md")).stream()
        .filter(line -> line.startsWith("dkm "))
        .forEachOrdered(line -> outputs.putIfAbsent(line.split(" ")[1], run(line, 0)));
    assertThat(outputs.get("predict")).contains("sd_model,median,flags\n").hasLineCount(12);
    assertThat(outputs.get("explain")).contains("prediction,baseline,effect_cement");
    assertThat(outputs.get("sample")).contains("strength,draw_1").contains("draw_5\n");
    assertThat(outputs.get("embed")).contains("strength,e_1,e_2");
    assertThat(outputs.get("suggest"))
        .contains("age,prediction,sd,score\n", ",28,")
        .hasLineCount(4);
    assertThat(run("dkm info later.dkm --json", 0))
        .contains("\"hyperparameters\"", "\"objective\"");
    run("dkm update mixes.dkm new.csv -o mixes.dkm", 2);
    assertThat(err.toString()).contains("is also an input");
  }
}
