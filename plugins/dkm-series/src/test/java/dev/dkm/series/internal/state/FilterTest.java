package dev.dkm.series.internal.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hipparchus.linear.ArrayRealVector;
import org.hipparchus.linear.LUDecomposition;
import org.hipparchus.linear.MatrixUtils;
import org.hipparchus.linear.RealMatrix;
import org.hipparchus.linear.RealVector;
import org.junit.jupiter.api.Test;

/** The filter and the smoother, against a dense Gaussian process on the same kernel. */
class FilterTest {
  private static final Structure STRUCTURE = new Structure(2, List.of(Cycle.of(9, 2, 2)), 1);
  private static final double[] KNOWN = {0, 2, 4, 5, 11, 12, 14, 20, 22, 22, 31};
  private static final double[] ASKED = {40, 8, 14, -3, 33};
  private static final int N = KNOWN.length;

  private final Random random = new Random(1);
  private final Dynamics dynamics =
      new Dynamics(STRUCTURE, random.doubles(Dynamics.dimensions(STRUCTURE), -1, 1).toArray());
  private final double[] times = Doubles.concat(KNOWN, ASKED);
  private final double[][] inputs =
      Stream.generate(() -> new double[] {random.nextGaussian()})
          .limit(times.length)
          .toArray(double[][]::new);
  private final Track track =
      Track.of(new Points(KNOWN, Arrays.copyOf(inputs, N)), random.doubles(N, 1, 3).toArray());
  private final Batch.Part part =
      new Batch.Part(
          0, track, 0, N, new Points(ASKED, Arrays.copyOfRange(inputs, N, times.length)));
  private final Batch batch = new Batch(STRUCTURE, List.of(part));
  private final Smoother smoother = new Smoother(new Filter(batch.design, dynamics), 0);
  private final RealVector y =
      new ArrayRealVector(
          IntStream.range(0, N).mapToDouble(t -> track.seen(t, 0) - track.seen(0, 0)).toArray());
  private final RealMatrix k =
      MatrixUtils.createRealMatrix(
          IntStream.range(0, times.length)
              .mapToObj(
                  i -> IntStream.range(0, times.length).mapToDouble(j -> kernel(i, j)).toArray())
              .toArray(double[][]::new));
  private final RealMatrix precision =
      new LUDecomposition(
              k.getSubMatrix(0, N - 1, 0, N - 1)
                  .add(MatrixUtils.createRealIdentityMatrix(N).scalarMultiply(dynamics.noise)))
          .getSolver()
          .getInverse();
  private final RealMatrix cross = k.getSubMatrix(N, times.length - 1, 0, N - 1);
  private final RealMatrix posterior =
      k.getSubMatrix(N, times.length - 1, N, times.length - 1)
          .subtract(cross.multiply(precision).multiplyTransposed(cross));

  @Test
  void meansAndCovariancesBeforeWithinAndAfterTheRecord() {
    double[] fits = smoother.pass(batch.values(part, 0)).fits();
    RealVector means = cross.operate(precision.operate(y));
    for (int i = 0; i < ASKED.length; i++) {
      assertThat(fits[batch.asked[i]]).isCloseTo(means.getEntry(i), within(1e-6));
      assertThat(smoother.spreads[batch.asked[i]])
          .isCloseTo(posterior.getEntry(i, i), within(1e-3));
      for (int j = 0; j < ASKED.length; j++) {
        if (ASKED[j] < ASKED[i]) {
          assertThat(smoother.covariances(batch.asked[i])[batch.asked[j]])
              .isCloseTo(posterior.getEntry(i, j), within(1e-3));
        }
      }
    }
  }

  @Test
  void theSurprisesGiveTheMarginalLikelihood() {
    Filter filter = new Filter(batch.design, dynamics);
    double[] values = batch.values(part, 0);
    double[] expected = filter.expected(values);
    int[] steps =
        IntStream.range(0, values.length).filter(t -> batch.design.measured()[t]).toArray();
    assertThat(
            IntStream.of(steps)
                .mapToDouble(t -> Math.pow(values[t] - expected[t], 2) / filter.variances[t])
                .sum())
        .isCloseTo(y.dotProduct(precision.operate(y)), within(1e-6));
    assertThat(IntStream.of(steps).mapToDouble(t -> Math.log(filter.variances[t])).sum())
        .isCloseTo(-Math.log(new LUDecomposition(precision, 0).getDeterminant()), within(1e-5));
  }

  @Test
  void aJumpIsEstimatedByGeneralisedLeastSquares() {
    int step =
        IntStream.range(0, times.length).filter(t -> batch.design.measured()[t]).toArray()[4];
    RealVector jump =
        new ArrayRealVector(IntStream.range(0, N).mapToDouble(t -> t < 4 ? 0 : 1).toArray());
    assertThat(smoother.jumpPrecisions[step])
        .isCloseTo(jump.dotProduct(precision.operate(jump)), within(1e-6));
    assertThat(smoother.pass(batch.values(part, 0)).jumps()[step])
        .isCloseTo(jump.dotProduct(precision.operate(y)), within(1e-6));
  }

  @Test
  void drawsLessTheirSmoothedMeansHaveThePosteriorsCovariance() {
    Filter prior = new Filter(batch.design.filled(), dynamics);
    double product = 0;
    int draws = 20_000;
    for (int draw = 0; draw < draws; draw++) {
      double[] values = prior.drawn(random);
      double[] fits = smoother.pass(values).fits();
      product +=
          (values[batch.asked[0]] - fits[batch.asked[0]])
              * (values[batch.asked[4]] - fits[batch.asked[4]])
              / draws;
    }
    double error =
        Math.sqrt(
            2
                * (posterior.getEntry(0, 0) + dynamics.noise)
                * (posterior.getEntry(4, 4) + dynamics.noise)
                / draws);
    assertThat(product)
        .isGreaterThan(10 * error)
        .isCloseTo(posterior.getEntry(0, 4), within(4 * error));
  }

  /** Time counts in steps from the first of all points. */
  private double kernel(int i, int j) {
    double s = (times[i] + 3) / STRUCTURE.step();
    double t = (times[j] + 3) / STRUCTURE.step();
    double[] a = STRUCTURE.row(times[i], inputs[i]);
    double[] b = STRUCTURE.row(times[j], inputs[j]);
    double sum = dynamics.wander * Math.min(s, t);
    for (int state = 0; state < a.length; state++) {
      double r = dynamics.rates[state];
      sum +=
          dynamics.start[state]
              * (state == Structure.SLOPE || state == Structure.DRIFT
                  ? (2 * r * Math.min(s, t)
                          - 1
                          + Math.exp(-r * s)
                          + Math.exp(-r * t)
                          - Math.exp(-r * Math.abs(s - t)))
                      / (r * r)
                  : a[state] * b[state] * Math.exp(-r * Math.abs(s - t)));
    }
    return sum;
  }
}
