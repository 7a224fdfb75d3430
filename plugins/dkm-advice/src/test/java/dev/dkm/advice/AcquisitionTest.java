package dev.dkm.advice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AcquisitionTest {
  /** The values are {@code log(z Phi(z) + phi(z))}. */
  @ParameterizedTest
  @CsvSource({"2,0.6973835457882284", "0,-0.9189385332046727", "-3,-7.869686059603029"})
  void itIsTheLogarithmOfTheExpectedImprovement(double z, double expected) {
    assertThat(new Acquisition(1, 10).logValue(10 + 2 * z, 2))
        .isCloseTo(Math.log(2) + expected, within(1e-9));
    assertThat(new Acquisition(-1, 10).logValue(10 - 2 * z, 2))
        .isCloseTo(Math.log(2) + expected, within(1e-9));
  }

  @Test
  void itNeitherUnderflowsNorJumpsFarBelowTheBest() {
    Acquisition worth = new Acquisition(1, 0);
    assertThat(worth.logValue(-30 - 1e-9, 1))
        .isCloseTo(worth.logValue(-30 + 1e-9, 1), within(1e-4));
    assertThat(worth.logValue(-1000, 1)).isFinite().isLessThan(worth.logValue(-999, 1));
  }
}
