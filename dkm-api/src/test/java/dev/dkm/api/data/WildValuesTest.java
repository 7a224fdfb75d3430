package dev.dkm.api.data;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WildValuesTest {
  @Test
  void slipsAreWildAtEitherEnd() {
    double[] values = new Random(1).doubles(200).toArray();
    values[3] = 99999;
    values[4] = -999;
    values[5] = Double.NaN;
    assertThat(WildValues.of(values).wild()).containsExactly(-999, 99999);
    assertThat(WildValues.of(values).tame()).hasSize(197);
  }

  @Test
  void aLongTailAndARareFlagAreNot() {
    assertThat(WildValues.of(new Random(1).doubles(400, -7, 7).map(Math::exp).toArray()).wild())
        .isEmpty();
    assertThat(
            WildValues.of(IntStream.range(0, 400).mapToDouble(i -> i == 0 ? 1 : 0).toArray())
                .wild())
        .isEmpty();
  }
}
