package dev.dkm.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Table;
import dev.dkm.core.Dkm;
import dev.dkm.samples.Samples;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharedPathsTest {
  private static final Dkm DKM = Dkm.create();
  private static final Table TABLE = Samples.wave(40, 1);

  @TempDir Path folder;

  private Options saving(String name) {
    return Samples.QUICK.with(Option.CHECKPOINT, folder.resolve(name).toString());
  }

  @Test
  void anInterruptStopsAFitAndLeavesACheckpoint() {
    Thread caller = Thread.currentThread();
    assertThatThrownBy(
            () ->
                DKM.fit(
                    TABLE,
                    saving("run"),
                    new Listener() {
                      @Override
                      public void progress(Progress progress) {
                        caller.interrupt();
                      }
                    }))
        .isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(Samples.bytes(DKM.resume(folder.resolve("run"), TABLE, Listener.SILENT)))
        .isEqualTo(Samples.bytes(DKM.fit(TABLE, Samples.QUICK)));
  }

  @Test
  void twoRunsNeverMix() throws IOException {
    DKM.fit(
        TABLE,
        saving("a").with(Option.STEPS, 2),
        new Listener() {
          @Override
          public void progress(Progress progress) {
            Samples.assertRefused(() -> DKM.fit(TABLE, saving("a")), "Another run");
          }
        });
    DKM.fit(TABLE, saving("b").with(Option.SEED, 1));
    Files.copy(
        folder.resolve("b/model-0-0.ckpt"),
        folder.resolve("a/model-0-0.ckpt"),
        StandardCopyOption.REPLACE_EXISTING);
    Samples.assertRefused(
        () -> DKM.resume(folder.resolve("a"), TABLE, Listener.SILENT), "another run");
  }

  @Test
  void aFailedRunAndAKilledOneLeaveNothing() throws IOException {
    Samples.assertRefused(
        () -> DKM.fit(TABLE, saving("run").with(Option.KERNEL, Samples.spec("rbf(wrong=1)"))),
        "wrong");
    Files.createFile(folder.resolve(".dkm-999999999-" + new UUID(0, 0) + ".tmp"));
    Path model = Files.createFile(folder.resolve("m.dkm"));
    Files.setPosixFilePermissions(model, PosixFilePermissions.fromString("rw-------"));
    DKM.fit(TABLE, Samples.QUICK).save(model);
    assertThat(folder.toFile().list()).containsExactly("m.dkm");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(model)))
        .isEqualTo("rw-------");
  }

  @Test
  void predictKeepsToTheConventionsOfPipes() throws Exception {
    DKM.fit(TABLE, Samples.QUICK).save(folder.resolve("m.dkm"));
    Path rows =
        Files.writeString(folder.resolve("rows.csv"), "x1;x2;x3\n" + "0,5;1;1\n".repeat(5000));
    Path log = Files.writeString(folder.resolve("log"), "earlier\n");
    assertThat(
            Samples.java(
                    "dev.dkm.cli.Main",
                    "predict",
                    folder.resolve("m.dkm"),
                    "-",
                    "-o",
                    "/dev/stdout")
                .redirectErrorStream(false)
                .redirectInput(rows.toFile())
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start()
                .waitFor())
        .isZero();
    assertThat(Files.readString(log))
        .startsWith("earlier\nx1,x2,x3,prediction")
        .contains("\n\"0,5\",1,1,");
    Process head =
        Samples.java("dev.dkm.cli.Main", "predict", folder.resolve("m.dkm"), rows)
            .redirectErrorStream(false)
            .start();
    head.getInputStream().close();
    assertThat(new String(head.getErrorStream().readAllBytes(), StandardCharsets.UTF_8))
        .doesNotContain("Error", "Exception");
    assertThat(head.waitFor()).isZero();
  }
}
