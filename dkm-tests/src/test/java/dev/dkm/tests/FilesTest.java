package dev.dkm.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.core.internal.io.AtomicFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Model files and checkpoints. */
class FilesTest {
  @TempDir Path folder;

  @Test
  void eachKindOfBadFileHasItsOwnMessage() {
    byte[] good = Samples.bytes(Samples.DKM.fit(Samples.wave(30, 1), Samples.QUICK));
    Function<byte[], Model> load =
        bytes -> {
          AtomicFile.write(folder.resolve("m"), out -> out.write(bytes));
          return Samples.DKM.load(folder.resolve("m"));
        };
    byte[] flipped = good.clone();
    flipped[good.length - 20] ^= 1;
    Samples.assertRefused(() -> load.apply(flipped), "is damaged", "checksum");
    Samples.assertRefused(() -> load.apply(Arrays.copyOf(good, good.length - 1)), "is cut short");
    Samples.assertRefused(
        () -> load.apply(ByteBuffer.wrap(good.clone()).putLong(12, 2_000_000_000).array()),
        "is cut short");
    Samples.assertRefused(
        () -> load.apply("a,b\n1,2\n".getBytes(StandardCharsets.UTF_8)), "is not a dkm model");
    Samples.assertRefused(
        () -> load.apply(ByteBuffer.wrap(good.clone()).putInt(8, 2).array()),
        "format version 2",
        "upgrade");
  }

  @Test
  void aFailedWriteLeavesTheOldFileAndNothingElse() throws IOException {
    Path file = Files.writeString(folder.resolve("m"), "old");
    assertThatThrownBy(
            () ->
                AtomicFile.write(
                    file,
                    out -> {
                      out.write(new byte[100_000]);
                      throw new IOException("No space left on device");
                    }))
        .hasMessageContaining("No space left");
    assertThat(file).hasContent("old");
    assertThat(folder.toFile().list()).containsExactly("m");
  }

  @ParameterizedTest
  @CsvSource({"auto,95", "minibatch,17", "exact,7", "exact,20", "exact,31", "images,13"})
  void aResumedRunGivesExactlyTheUnbrokenOne(String kind, int stopAt) {
    Dataset data = kind.equals("images") ? Samples.digits(100) : Samples.wave(60, 1);
    Options options =
        switch (kind) {
          case "auto" -> Samples.QUICK.with(Option.MODEL, "auto").with(Option.FOLDS, 3);
          case "minibatch" ->
              Samples.QUICK
                  .with(Option.BATCH, 25)
                  .with(Option.NU, List.of(1.0, Double.POSITIVE_INFINITY));
          case "exact" -> Samples.QUICK.with(Option.MODEL, "exact");
          default -> Samples.TINY_CONV;
        };
    interrupt(data, options.with(Option.CHECKPOINT, folder.toString()), stopAt);
    Samples.Notes notes = new Samples.Notes();
    assertThat(Samples.bytes(Samples.DKM.resume(folder, data, notes)))
        .isEqualTo(Samples.bytes(Samples.DKM.fit(data, options)));
    assertThat(notes.text())
        .containsPattern("Resuming from step " + (kind.equals("auto") ? "9[5-9]" : stopAt) + " of");
  }

  @Test
  void anUnfinishedRunIsNotOverwrittenOrResumedOnOtherData() {
    Options options = Samples.QUICK.with(Option.CHECKPOINT, folder.toString());
    interrupt(Samples.wave(30, 1), options, 5);
    Samples.assertRefused(
        () -> Samples.DKM.resume(folder, Samples.wave(30, 2), Listener.SILENT), "data has changed");
    Samples.assertRefused(
        () -> Samples.DKM.fit(Samples.wave(30, 1), options), "unfinished run", "dkm resume");
    Samples.assertRefused(() -> Samples.DKM.load(folder.resolve("run.ckpt")), "it is a checkpoint");
  }

  static void interrupt(Dataset data, Options options, int step) {
    assertThatThrownBy(
            () ->
                Samples.DKM.fit(
                    data,
                    options,
                    new Listener() {
                      private long done;

                      @Override
                      public void progress(Progress progress) {
                        done = progress.step();
                      }

                      @Override
                      public boolean shouldStop() {
                        return done >= step;
                      }
                    }))
        .isInstanceOf(CancellationException.class);
  }
}
