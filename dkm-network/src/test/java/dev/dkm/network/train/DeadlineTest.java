package dev.dkm.network.train;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DeadlineTest {
  private long now;
  private final Deadline clock = new Deadline(100, 0, () -> now);

  private void step(int... milliseconds) {
    for (int each : milliseconds) {
      now += each * 1_000_000L;
      clock.stepped();
    }
  }

  @Test
  void aTrialCountsItsQuickStepsAndAPaceCountsThemAll() {
    clock.start(0, 1);
    step(1500, 500, 300, 300, 200, 200, 200, 200, 200, 200, 300, 100, 200, 200, 200, 200);
    now += 10_000_000;
    // Of the 97 s that training may take, a little under 92 are left.
    assertThat(clock.stepsAfterTrial()).isEqualTo(919);
    assertThat(clock.stepsLeft()).isEqualTo(459);
  }

  @Test
  void aTrialGoesOnWhileItsStepsGetQuicker() {
    clock.start(0, 1);
    step(800, 800, 800, 800, 400, 400, 400, 400, 200, 200, 200, 200);
    assertThat(clock.isSteady()).isFalse();
    step(200, 200, 200, 200, 200, 200);
    assertThat(clock.isSteady()).isTrue();
  }
}
