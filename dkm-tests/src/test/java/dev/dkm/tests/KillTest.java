package dev.dkm.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.api.Listener;
import dev.dkm.core.Dkm;
import dev.dkm.samples.Samples;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Signals to a training process. */
@DisabledOnOs(OS.WINDOWS)
class KillTest {
  private static final Dkm DKM = Dkm.create();

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aKilledRunResumesToTheSameFile(boolean forcibly, @TempDir Path folder) throws Exception {
    Path table =
        Files.write(
            folder.resolve("t.csv"),
            IntStream.range(0, 200).mapToObj(i -> i + "," + Math.sin(i / 6.0)).toList());
    Path config =
        Files.writeString(
            folder.resolve("c.json"),
            "{\"target\": 2, \"folds\": 1, \"inducing\": 20, \"steps\": 1500, \"batch\": 50,"
                + " \"checkpointEvery\": 10}");
    Path checkpoint = folder.resolve("m.checkpoint");
    Process process =
        Samples.java(
                "--add-modules=jdk.incubator.vector",
                "dev.dkm.cli.Main",
                "train",
                table,
                "--config",
                config,
                "-o",
                folder.resolve("m"))
            .redirectOutput(folder.resolve("log").toFile())
            .start();
    while (process.isAlive() && !Files.exists(checkpoint.resolve("model-0-0.ckpt"))) {
      Thread.sleep(2);
    }
    if (forcibly) {
      process.destroyForcibly();
    } else {
      process.destroy();
    }
    assertThat(process.waitFor()).isNotZero();
    assertThat(
            Files.readString(folder.resolve("log"))
                .contains("To carry on: dkm resume " + checkpoint))
        .isEqualTo(!forcibly);
    Samples.Notes notes = new Samples.Notes();
    assertThat(Samples.bytes(DKM.resume(checkpoint, notes)))
        .isEqualTo(Samples.bytes(DKM.fit(table, DKM.readOptions(config), Listener.SILENT)));
    assertThat(notes.text()).containsPattern("Resuming from step [1-9]\\d* of 1500");
  }
}
