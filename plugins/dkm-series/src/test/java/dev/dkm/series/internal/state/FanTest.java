package dev.dkm.series.internal.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class FanTest {
  private static final Fan FAN = new Fan(3, 0.5, 2, 0.4, 0.5);

  @Test
  void theDensityHasTheDistributionFunctionAndTheMoments() {
    double mass = 0;
    double mean = 0;
    double square = 0;
    for (int i = -20_000; i < 60_000; i++) {
      double y = (i + 0.5) / 1000;
      double p = Math.exp(FAN.logDensity(y)) / 1000;
      mass += y < 6 ? p : 0;
      mean += p * y;
      square += p * y * y;
    }
    assertThat(FAN.cdf(6)).isCloseTo(mass, within(1e-6));
    assertThat(FAN.mean()).isCloseTo(mean, within(1e-4));
    assertThat(FAN.variance()).isCloseTo(square - mean * mean, within(1e-3));
  }

  @Test
  void wideningKeepsTheMean() {
    assertThat(FAN.widened(2).mean()).isCloseTo(FAN.mean(), within(1e-12));
    assertThat(FAN.widened(2).variance()).isGreaterThan(3 * FAN.variance());
  }
}
