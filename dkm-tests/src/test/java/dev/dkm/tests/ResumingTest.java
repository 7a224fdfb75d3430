package dev.dkm.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.core.Dkm;
import dev.dkm.samples.Samples;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checkpoints of every kind of model. */
class ResumingTest {
  private static final Dkm DKM = Dkm.create();
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "auto,95",
    "blend,50",
    "blend,190",
    "minibatch,17",
    "exact,7",
    "exact,20",
    "exact,31",
    "images,13"
  })
  void aResumedRunGivesExactlyTheUnbrokenOne(String kind, int stopAt) {
    Dataset data = kind.equals("images") ? Digits.first(100) : Samples.wave(60, 1);
    Options options =
        switch (kind) {
          case "auto" -> Samples.QUICK.with(Option.MODEL, "auto").with(Option.FOLDS, 3);
          case "blend" ->
              Options.DEFAULTS
                  .with(Option.STEPS, 30)
                  .with(Option.FOLDS, 3)
                  .with(Option.NOISE, "learned");
          case "minibatch" ->
              Samples.QUICK
                  .with(Option.BATCH, 25)
                  .with(Option.NU, List.of(1.0, Double.POSITIVE_INFINITY));
          case "exact" -> Samples.QUICK.with(Option.MODEL, "exact");
          default -> Samples.TINY_CONV;
        };
    interrupt(data, options.with(Option.CHECKPOINT, folder.toString()), stopAt);
    Samples.Notes notes = new Samples.Notes();
    assertThat(Samples.bytes(DKM.resume(folder, data, notes)))
        .isEqualTo(Samples.bytes(DKM.fit(data, options)));
    assertThat(notes.text())
        .containsPattern(
            "Resuming from step "
                + (kind.equals("auto") ? "9[5-9]" : kind.equals("blend") ? "\\d+" : stopAt)
                + " of");
  }

  @Test
  void anUnfinishedRunIsNotOverwrittenOrResumedOnOtherData() {
    Options options = Samples.QUICK.with(Option.CHECKPOINT, folder.toString());
    interrupt(Samples.wave(30, 1), options, 5);
    Samples.assertRefused(
        () -> DKM.resume(folder, Samples.wave(30, 2), Listener.SILENT), "data has changed");
    Samples.assertRefused(
        () -> DKM.fit(Samples.wave(30, 1), options), "unfinished run", "dkm resume");
    Samples.assertRefused(() -> DKM.load(folder.resolve("run.ckpt")), "it is a checkpoint");
  }

  static void interrupt(Dataset data, Options options, int step) {
    assertThatThrownBy(() -> DKM.fit(data, options, Samples.stopAt(step)))
        .isInstanceOf(CancellationException.class);
  }
}
