package dev.dkm.core.internal.blend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.math.Densities;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CalibrationTest {
  @Test
  void withoutAPowerItIsATemperature() {
    double[] tempered =
        new Calibration(Math.log(2), 0, 0, 0, 0, 0, 0, 0, 0).temper(new double[] {.1, .6, .3});
    assertThat(tempered).containsExactly(new double[] {1 / 46., 36 / 46., 9 / 46.}, within(1e-12));
  }

  @Test
  void aPowerUndoesSqueezedGapsWhereATemperatureCannot() {
    assertThat(worstError(Calibration.Correction.MODEL, Calibration.Correction.SLOPE))
        .isLessThan(0.01);
    assertThat(worstError(Calibration.Correction.MODEL)).isGreaterThan(0.03);
  }

  @Test
  void aPowerIsBelievedAsFarAsTheLabelsPinItDown() {
    assertThat(logPower(499)).isZero();
    assertThat(logPower(1000)).isCloseTo(0.15, within(0.02));
    assertThat(logPower(100_000)).isCloseTo(0.3, within(0.02));
  }

  /** Fitted to labels that favour 0.3, and of which 1,000 know it to within 0.1. */
  private static double logPower(int labels) {
    return Calibration.fitClasses(labels, trial -> -labels * Math.pow(trial.slope() - 0.3, 2) / 20)
        .slope();
  }

  /** Over two-class rows whose stated log-odds are the root of the true ones. */
  private static double worstError(Calibration.Correction... corrections) {
    double[] gaps = IntStream.rangeClosed(1, 40).mapToDouble(i -> i / 5.0).toArray();
    Calibration fitted =
        Calibration.fit(
            Set.of(corrections),
            trial -> {
              double total = 0;
              for (double gap : gaps) {
                double[] stated = trial.temper(chances(Math.sqrt(gap)));
                for (int c = 0; c < 2; c++) {
                  total += 250 * chances(gap)[c] * Math.log(stated[c]);
                }
              }
              return total;
            });
    double worst = 0;
    for (double gap : gaps) {
      double stated = fitted.temper(chances(Math.sqrt(gap)))[0];
      worst = Math.max(worst, Math.abs(stated - chances(gap)[0]));
    }
    return worst;
  }

  private static double[] chances(double gap) {
    return Densities.softmax(new double[] {gap, 0});
  }

  @Test
  void itWidensNoDoubtBeyondTheLargestErrorThatItHasSeen() {
    Calibration tenfold =
        new Calibration(Math.log(10), 0, 0, 0, 0, 0, 0, 0, 0)
            .wary(1000, DoubleStream.of(0.1, 6).summaryStatistics(), true);
    assertThat(
            DoubleStream.of(0.1, 2, 50)
                .map(variance -> tenfold.gaussian(0, variance, 0.1, 0, 0, 0).modelVariance())
                .toArray())
        .containsExactly(new double[] {1, 6, 50}, within(1e-9));
  }
}
