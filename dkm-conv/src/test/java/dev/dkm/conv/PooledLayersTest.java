package dev.dkm.conv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.math.Sums;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.probe.Workbench;
import dev.dkm.network.probe.Rig;
import dev.dkm.network.probe.RigModel;
import dev.dkm.samples.Samples;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whitened patches and max pooling, each against its definition. */
class PooledLayersTest {
  private static final Workbench BENCH = new Workbench();

  @ParameterizedTest
  @CsvSource({"2,1,2", "3,2,1"})
  void whitenedPatchesAreInnerProductsUnderTheInverseSecondMoment(
      int size, int stride, int channels) {
    Shape shape = Shape.image(5, 6, channels);
    Matrix raw = Rig.random(7, shape.size(), 1);
    // Neighbours are correlated, as in pictures.
    Matrix x =
        Matrix.of(
            7, shape.size(), (i, j) -> 3 + raw.get(i, j) + raw.get(i, Math.max(0, j - channels)));
    Rig.Probe probe =
        rig(
                Spec.of("whitened-patches")
                    .with("size", size)
                    .with("stride", stride)
                    .with("floor", 0.5),
                shape,
                x,
                Rig.PROBE)
            .probes()
            .get(0);

    double[] all = x.toArray();
    Matrix pixels = Matrix.of(all.length / channels, channels, (i, j) -> all[i * channels + j]);
    Expr centred = Expr.of(pixels).minus(Sums.columnMeans(Expr.of(pixels)));
    Matrix scaled = Rig.constant(centred.div(Sums.columnMeans(centred.square()).sqrt()));
    int width = 6 / stride;
    int positions = (5 + stride - 1) / stride * width;
    int d = size * size * channels;
    Expr patches =
        Expr.of(
            Matrix.of(
                7 * positions,
                d,
                (p, j) -> {
                  int down = Math.min(4, p % positions / width * stride + j / channels / size);
                  int across = Math.min(5, p % width * stride + j / channels % size);
                  return scaled.get(p / positions * 30 + down * 6 + across, j % channels);
                }));
    Expr moment =
        Matrices.addDiagonal(Sums.cross(patches, patches).div(7 * positions), Expr.of(5e-4));
    Expr white =
        Matrices.product(
            patches, Matrices.transpose(Matrices.invertLower(Matrices.cholesky(moment))));
    Samples.assertClose(
        Rig.constant(Matrices.outer(Expr.of(probe.ti())).div(2)).toArray(),
        Rig.constant(Matrices.outer(white)).toArray(),
        1e-9,
        "inner products");
    Samples.assertClose(
        probe.t().toArray(),
        Rig.constant(Sums.squaresPerRow(white).plus(0.5)).toArray(),
        1e-9,
        "t");
    assertThat(probe.ii())
        .isEqualTo(Matrix.of(2 * d, 2 * d, (i, j) -> i == j ? 1 : Math.abs(i - j) == d ? -1 : 0));
    assertThat(probe.ti().get(3, d)).isEqualTo(-probe.ti().get(3, 0));
  }

  @ParameterizedTest
  @CsvSource({"2,4,4,3", "2,5,3,19", "3,4,7,16"})
  void maxPoolingTakesEachBestMatchAndStaysInTheSpan(
      int size, int height, int width, int inducing) {
    Shape shape = Shape.image(height, width, 3);
    List<Rig.Probe> probes =
        rig(
                Spec.of("patch-input").with("inducing", inducing),
                shape,
                Rig.random(5, shape.size(), 1),
                Rig.PROBE,
                Spec.of("max-pool").with("size", size),
                Rig.PROBE)
            .probes();
    int across = (width + size - 1) / size;
    int positions = (height + size - 1) / size * across;
    Matrix best =
        Matrix.of(
            5 * positions,
            inducing,
            (p, j) ->
                IntStream.range(0, height * width)
                    .filter(at -> at / width / size * across + at % width / size == p % positions)
                    .mapToDouble(
                        at -> probes.get(0).ti().get(p / positions * height * width + at, j))
                    .max()
                    .orElseThrow());
    assertThat(probes.get(1).ti()).isEqualTo(best);
    assertThat(probes.get(1).ii()).isEqualTo(probes.get(0).ii());
    // The blocks are semidefinite, with a Schur complement of 0.
    Expr z =
        Matrices.product(
            Expr.of(best),
            Matrices.transpose(
                Matrices.invertLower(Matrices.cholesky(Expr.of(probes.get(0).ii())))));
    Samples.assertClose(
        probes.get(1).t().toArray(), Rig.constant(Sums.squaresPerRow(z)).toArray(), 1e-9, "t");
  }

  @Test
  void aWindowOfOneChangesNothingWithinTheSpan() {
    List<Rig.Probe> probes =
        rig(
                Samples.spec("patch-input(inducing=3,size=1)"),
                Shape.image(3, 4, 3),
                Rig.random(5, 36, 1),
                Rig.PROBE,
                Samples.spec("max-pool(size=1)"),
                Rig.PROBE)
            .probes();
    assertThat(probes.get(1).ti()).isEqualTo(probes.get(0).ti());
    Samples.assertClose(probes.get(1).t().toArray(), probes.get(0).t().toArray(), 1e-9, "t");
  }

  /** Flat images tie in every square, where the gradient must go to one position only. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theGradientFollowsTheMaxima(boolean flat) {
    Matrix random = Rig.random(5, 70, 1);
    Matrix x = flat ? Matrix.of(5, 70, (i, j) -> random.get(i, j % 2)) : random;
    Rig rig =
        rig(
            Spec.of("whitened-patches"),
            Shape.image(5, 7, 2),
            x,
            Samples.specs(
                    "kernel(kernel=normalised-gaussian,nugget=0.05)",
                    "conv(inducing=5,size=1)",
                    "max-pool",
                    "standardise",
                    "gram")
                .toArray(Spec[]::new));
    assertThat(rig.shaken(2).loss(15).gradientFault(25)).isEmpty();
  }

  @Test
  void anIdentityStartCopiesItsInputUpToScale() {
    List<Rig.Probe> probes =
        rig(
                Samples.spec("patch-input(inducing=3)"),
                Shape.image(3, 4, 2),
                Rig.random(5, 24, 1),
                Rig.PROBE,
                Samples.spec("conv(inducing=3,identity=true)"),
                Rig.PROBE)
            .probes();
    Samples.assertClose(probes.get(1).ii().toArray(), probes.get(0).ii().toArray(), 1e-12, "ii");
    Samples.assertClose(
        probes.get(1).ti().toArray(),
        Arrays.stream(probes.get(0).ti().toArray()).map(value -> value / 3).toArray(),
        1e-12,
        "ti");
  }

  private static Rig rig(Spec input, Shape shape, Matrix x, Spec... layers) {
    List<Spec> all =
        Stream.concat(Stream.of(layers), Stream.of(Rig.POOL, Samples.spec("kernel(nugget=0.05)")))
            .toList();
    return new Rig(
        BENCH,
        RigModel.of(input, all, "gaussian", shape, 1),
        x,
        Rig.random(x.rows(), 1, 2),
        Map.of());
  }
}
