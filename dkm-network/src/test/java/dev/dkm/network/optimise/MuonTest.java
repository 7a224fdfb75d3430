package dev.dkm.network.optimise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Optimiser;
import dev.dkm.api.spi.RateGroup;
import java.util.List;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class MuonTest {
  @Test
  void aMatrixMovesEvenlyInAllDirectionsAndOtherParametersAsInAdam() {
    // A 2 by 3 matrix whose singular values differ fiftyfold, then one scalar.
    double[] gradient = {50, 0, 0, 0, -1, 0, 7};
    Optimiser.Objective linear =
        new Optimiser.Objective() {
          @Override
          public double evaluate(double[] point) {
            return 0;
          }

          @Override
          public double[] gradient() {
            return gradient;
          }

          @Override
          public List<Optimiser.Parameter> parameters() {
            return List.of(
                new Optimiser.Parameter(0, Shape.shared(2, 3), RateGroup.MIXING),
                new Optimiser.Parameter(6, Shape.SCALAR, RateGroup.HYPER));
          }
        };
    Muon muon = new Muon(new Adam(0.9, 0.99), 0.9, 0.1, false, false);
    double[] point = {0, 0, 1, 0, 0, 0, 1};
    muon.step(linear, point, new double[muon.stateSize(7)], new double[] {1, 1, 1, 1, 1, 1, 0.5});
    assertThat(point[0]).isNegative();
    assertThat(-point[0] / point[4]).isBetween(0.5, 2.0);
    assertThat(point[2]).isEqualTo(0.9);
    assertThat(point[6]).isCloseTo(0.5, within(1e-8));
  }

  @Test
  void aLinearScheduleRisesBrieflyAndFallsStraightToZero() {
    Muon linear = new Muon(new Adam(0.9, 0.99), 0.9, 0, false, true);
    assertThat(DoubleStream.of(0.01, 0.05, 0.55, 0.775, 1).map(linear::schedule).toArray())
        .containsExactly(new double[] {0.5, 1, 0.5, 0.25, 0}, within(1e-12));
    Muon usual = new Muon(new Adam(0.9, 0.99), 0.9, 0, false, false);
    assertThat(usual.schedule(2.0 / 3)).isCloseTo(0.25, within(1e-12));
  }
}
