package dev.dkm.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
  @ParameterizedTest
  @CsvSource({
    "kernal,kernel",
    "log-target,logTarget",
    "log_target,logTarget",
    "Folds,folds",
    "setps,steps",
    "epoch,epochs",
    "optimizer,optimiser"
  })
  void aMistypedKeyGetsTheNearestOne(String typed, String meant) {
    assertThatThrownBy(() -> Options.of(Map.of(typed, 1)))
        .isInstanceOf(InputException.class)
        .hasMessageEndingWith("try '" + meant + "'.");
  }

  @Test
  void aKeyLikeNoOtherGetsTheList() {
    assertThatThrownBy(() -> Options.of(Map.of("xylophone", 1)))
        .hasMessageContainingAll("plugin", "target, ignore");
  }

  @Test
  void oneDeclarationGivesTheFlagTheKeyAndTheType() {
    Option<List<Integer>> widths = Option.whole("stageWidths", "A,B", "Widths.", 1, 9).list();
    assertThat(widths).hasToString("--stage-widths");
    assertThat(Options.of(Map.of("stageWidths", List.of("1", 2.0)), List.of(widths)).get(widths))
        .contains(List.of(1, 2));
    assertThatThrownBy(() -> Option.flag("stage-widths", "")).hasMessageContaining("camel case");
  }

  @Test
  void aTaskIsReadAsFilesSpellIt() {
    assertThat(Options.of(Map.of("task", "REGRESSION")).get(Option.TASK)).contains(Task.REGRESSION);
  }
}
