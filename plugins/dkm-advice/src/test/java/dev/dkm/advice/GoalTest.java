package dev.dkm.advice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GoalTest {

  /** The values are {@code log(z Phi(z) + phi(z))}. */
  @ParameterizedTest
  @CsvSource({"2,0.6973835457882284", "0,-0.9189385332046727", "-3,-7.869686059603029"})
  void itIsTheLogarithmOfTheExpectedImprovement(double z, double expected) {
    assertThat(new Goal(0, 1, 0).logExcess(10 + 2 * z, 2, 10))
        .isCloseTo(Math.log(2) + expected, within(1e-9));
    assertThat(new Goal(0, -1, 0).logExcess(10 - 2 * z, 2, -10))
        .isCloseTo(Math.log(2) + expected, within(1e-9));
  }

  @Test
  void itNeitherUnderflowsNorJumpsFarBelowTheBest() {
    Goal goal = new Goal(0, 1, 0);
    assertThat(goal.logExcess(-30 - 1e-9, 1, 0))
        .isCloseTo(goal.logExcess(-30 + 1e-9, 1, 0), within(1e-4));
    assertThat(goal.logExcess(-1000, 1, 0)).isFinite().isLessThan(goal.logExcess(-999, 1, 0));
  }

  @ParameterizedTest
  @CsvSource({"7,1,0.5", "9,0.5,1", "5,2,0.01", "1,0.5,0.2"})
  void aValueToHitHasTheIntegralOfItsTriangle(double mean, double sd, double reach) {
    double sum =
        IntStream.range(0, 20_000)
            .mapToDouble(i -> reach * ((i + 0.5) / 10_000 - 1))
            .map(gap -> (reach - Math.abs(gap)) * Math.exp(-Math.pow((7 + gap - mean) / sd, 2) / 2))
            .sum();
    assertThat(new Goal(0, 0, 7).logExcess(mean, sd, -reach))
        .isCloseTo(Math.log(sum * reach / 10_000 / sd / Math.sqrt(2 * Math.PI)), within(1e-4));
  }
}
