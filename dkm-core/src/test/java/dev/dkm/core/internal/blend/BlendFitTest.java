package dev.dkm.core.internal.blend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.data.Scaling;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.api.spi.learner.Marginals;
import dev.dkm.api.spi.learner.Observation;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.core.internal.preprocess.Answers;
import dev.dkm.core.internal.preprocess.Targets;
import dev.dkm.network.trace.MatrixRows;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlendFitTest {
  private static final int ROWS = 400;
  private static final Targets TARGETS =
      new Targets(
          List.of("y"),
          List.of(),
          List.of(Scaling.NONE),
          false,
          ScalarLikelihood.Support.REAL,
          List.of(),
          Answers.PLAIN);

  /** Seven in ten targets lie around 0, and the others around 5. */
  private static final Rows DATA =
      new MatrixRows(
          Matrix.filled(ROWS, 1, 0),
          Matrix.of(
              ROWS, 1, (i, j) -> (i % 10 < 7 ? 0 : 5) + KeyedRandom.of(i, "y").nextGaussian()),
          List.of());

  /** Its measurement lies 5 above its latent value. */
  private record Shifted() implements Observation {
    @Override
    public String family() {
      return "shifted";
    }

    @Override
    public ScalarLikelihood.Conditional given(double f) {
      return ScalarLikelihood.Conditional.gaussian(f + 5, 1);
    }

    @Override
    public double logDensity(double y, double f) {
      return -(Math.pow(y - f - 5, 2) + Math.log(2 * Math.PI)) / 2;
    }
  }

  @Test
  void partsOfDifferentFamiliesAreMixedAndTheirLatentValuesAreNotAveraged() {
    List<Vote> plain = votes(around(0));
    Marginals zero = around(0);
    List<Vote> shifted =
        votes(
            new Marginals() {
              @Override
              public double[] means(int target) {
                return zero.means(target);
              }

              @Override
              public double[] variances(int target) {
                return zero.variances(target);
              }

              @Override
              public List<Observation> observations(int row, int target) {
                return List.of(new Shifted());
              }

              @Override
              public double[] probabilities(int row) {
                return zero.probabilities(row);
              }
            });
    BlendFit fit = BlendFit.of(TARGETS, DATA, List.of(plain, shifted), ROWS);
    assertThat(fit.isGaussian()).isFalse();
    assertThat(fit.share(1)).isCloseTo(0.3, within(0.03));
    Mixture mixture =
        new Mixture(
            Combiner.of(List.of(new double[] {0.7, 0.3}), List.of(Calibration.NONE))
                .components(List.of(List.of(plain.get(0)), List.of(shifted.get(0))), 0),
            Scaling.NONE,
            false,
            ScalarLikelihood.Support.REAL,
            Mixture.ANY);
    assertThat(mixture.mean()).isCloseTo(1.5, within(1e-9));
    assertThat(mixture.sd()).isCloseTo(Math.sqrt(1 + 0.21 * 25), within(1e-6));
    assertThat(mixture.quantile(0.35)).isCloseTo(0, within(1e-5));
    assertThat(mixture.logDensity(2.5)).isLessThan(mixture.logDensity(5) - 1);
  }

  @Test
  void gaussianPartsAverageTheirLatentValues() {
    BlendFit fit = BlendFit.of(TARGETS, DATA, List.of(votes(around(0)), votes(around(3))), ROWS);
    assertThat(fit.isGaussian()).isTrue();
    assertThat(fit.share(1)).isCloseTo(0.5, within(0.05));
  }

  @ParameterizedTest
  @CsvSource({
    "0,0.95,1.6448536269514722",
    "0.25,0.95,2.13184678632665",
    "0.25,0.001,-7.173182219782"
  })
  void aSinglePartsQuantileIsTheTables(double tail, double probability, double standard) {
    Mixture mixture =
        new Mixture(
            List.of(new NormalOrStudent(1, 4 / (1 - 2 * tail), 0, tail)),
            Scaling.NONE,
            false,
            ScalarLikelihood.Support.REAL,
            Mixture.ANY);
    assertThat(mixture.quantile(probability)).isCloseTo(1 + 2 * standard, within(1e-9));
  }

  private static Marginals around(double mean) {
    return Marginals.gaussian(Matrix.filled(ROWS, 1, mean), Matrix.filled(ROWS, 1, 1e-12), 1);
  }

  private static List<Vote> votes(Marginals marginals) {
    return IntStream.range(0, ROWS).mapToObj(row -> new Vote(marginals, row, DATA, row)).toList();
  }

  @Test
  void aPartCountsForLessWhereItsDoubtExceedsTheLimit() {
    Marginals gp =
        Marginals.gaussian(Matrix.filled(2, 1, 10), Matrix.of(2, 1, new double[] {1, 8}), 1);
    Combiner blend =
        Combiner.of(List.of(new double[] {0.5, 0.5}), List.of(Calibration.NONE.limited(2)));
    assertThat(
            IntStream.range(0, 2)
                .mapToDouble(
                    row ->
                        blend
                            .components(
                                List.of(
                                    List.of(new Vote(gp, row, DATA, row)),
                                    List.of(new Vote(around(0), row, DATA, row))),
                                0)
                            .get(0)
                            .mean())
                .toArray())
        .containsExactly(new double[] {5, 2}, within(1e-12));
  }
}
