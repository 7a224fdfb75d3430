package dev.dkm.core.probe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.samples.Samples;
import org.junit.jupiter.api.Test;

class WorkbenchTest {
  @Test
  void itSaysWhichLearnersTakeSomeData() {
    Workbench bench = new Workbench();
    Options options = Options.target("y");
    assertThat(bench.takes("structural", Samples.wave(30, 1), options)).isFalse();
    assertThat(
            bench.takes("structural", Samples.wave(30, 1), options.with(Option.TIME_COLUMN, "x1")))
        .isTrue();
  }
}
