package dev.dkm.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@DisabledOnOs(OS.WINDOWS)
class LauncherTest {
  @ParameterizedTest
  @ValueSource(strings = {"JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS"})
  void itStartsWithoutAWordWhicheverVariablePicksACollector(String variable, @TempDir Path folder)
      throws IOException, InterruptedException {
    Path table = Files.writeString(folder.resolve("t.csv"), "x,y\n1,1.5\n2,2.5\n3,2\n4,0.5\n");
    ProcessBuilder builder =
        new ProcessBuilder(
                "sh",
                "src/dist/bin/dkm",
                "train",
                table.toString(),
                "--target",
                "y",
                "--folds",
                "1",
                "--model",
                "gp",
                "--steps",
                "1",
                "-o",
                folder.resolve("m").toString())
            .redirectErrorStream(true);
    builder
        .environment()
        .putAll(
            Map.of(
                variable,
                "-XX:+UseG1GC",
                "DKM_CLASSPATH",
                System.getProperty("java.class.path"),
                "JAVA_HOME",
                System.getProperty("java.home")));
    Process process = builder.start();
    assertThat(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
        .startsWith("Task:")
        .hasLineCount(4);
    assertThat(process.waitFor()).isZero();
  }
}
