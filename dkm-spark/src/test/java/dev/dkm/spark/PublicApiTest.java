package dev.dkm.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;

/** The public API against its record in config/public-api-spark.txt. */
class PublicApiTest {
  @Test
  void theRecordIsCurrent() throws IOException {
    StringWriter listing = new StringWriter();
    for (String type :
        List.of("DkmParams", "DkmEstimator", "DkmRegressor", "DkmClassifier", "DkmModel")) {
      StringWriter members = new StringWriter();
      ToolProvider.findFirst("javap")
          .orElseThrow()
          .run(
              new PrintWriter(members, true),
              new PrintWriter(members, true),
              "-public",
              "target/classes/dev/dkm/spark/" + type + ".class");
      members
          .toString()
          .lines()
          .filter(line -> line.contains("public"))
          .forEach(
              line ->
                  listing.append(
                      type + ": " + line.strip().replaceAll("\\b([a-z]+\\.)+", "") + "\n"));
    }
    Files.writeString(Path.of("target/public-api.txt"), listing.toString());
    assertThat(Files.readAllLines(Path.of("../config/public-api-spark.txt")))
        .as("If these are only new, copy dkm-spark/target/public-api.txt over the record")
        .containsExactlyInAnyOrderElementsOf(listing.toString().lines().toList());
  }
}
