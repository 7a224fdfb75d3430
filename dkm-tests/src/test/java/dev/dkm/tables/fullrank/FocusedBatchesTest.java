package dev.dkm.tables.fullrank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Table;
import dev.dkm.core.Dkm;
import dev.dkm.samples.Samples;
import java.nio.file.Path;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FocusedBatchesTest {
  private static final Dkm DKM = Dkm.create();
  private static final Options SMALL_BATCHES =
      Options.target("y")
          .with(Option.MODEL, "full-rank")
          .with(Option.STEPS, 100)
          .with(Option.BATCH, 32)
          .with(Option.FOLDS, 1);

  /** Random batches would take the ripple, whose variance is 0.045, for noise. */
  @Test
  void detailThatIsFinerThanARandomBatchIsLearned() {
    assertThat(DKM.fit(ripple(1000, 1), SMALL_BATCHES).evaluate(ripple(300, 2)).get("rmse"))
        .isLessThan(0.03);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRunResumesWithTheBatchesThatItChose(boolean classes, @TempDir Path folder) {
    Table data = classes ? Samples.sectors(200, 3, 1) : Samples.wave(200, 1);
    Options options = SMALL_BATCHES.with(Option.STEPS, 20);
    assertThatThrownBy(
            () ->
                DKM.fit(
                    data, options.with(Option.CHECKPOINT, folder.toString()), Samples.stopAt(12)))
        .isInstanceOf(CancellationException.class);
    assertThat(Samples.bytes(DKM.resume(folder, data, Listener.SILENT)))
        .isEqualTo(Samples.bytes(DKM.fit(data, options)));
  }

  @Test
  void aBatchThatSurprisesANoiselessKernelIsNoSetback() {
    Table data =
        Samples.table(Samples.inputs(1000, 1, 1), x -> x[0] + (Math.abs(x[0] - 1) < 0.002 ? 3 : 0));
    Samples.Notes notes = new Samples.Notes();
    assertThat(DKM.fit(data, SMALL_BATCHES, notes).evaluate(data).get("rmse")).isLessThan(0.1);
    assertThat(notes.text()).doesNotContain("diverged");
  }

  private static Table ripple(int rows, long seed) {
    return Samples.table(Samples.inputs(rows, 1, seed), x -> x[0] + 0.3 * Math.sin(20 * x[0]));
  }
}
