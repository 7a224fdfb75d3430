package dev.dkm.network.train;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PaceTest {
  @Test
  void eachPartTakesAnEqualShareOfTheSchedule() {
    Pace pace = new Pace(List.of(1, 4));
    assertThat(LongStream.range(0, pace.steps()).mapToDouble(pace::done))
        .containsExactly(0.25, 0.5625, 0.6875, 0.8125, 0.9375);
  }

  @Test
  void onlyPartsThatHaveNotBegunAreRevised() {
    Pace pace = new Pace(List.of(5, 5, 5));
    assertThat(pace.leaving(7, () -> 100)).isEqualTo(pace);
    assertThat(pace.leaving(15, () -> 100)).isEqualTo(pace);
    assertThat(pace.leaving(5, () -> 100).parts()).containsExactly(5, 50, 50);
    assertThat(pace.leaving(10, () -> 0).parts()).containsExactly(5, 5, 1);
  }
}
