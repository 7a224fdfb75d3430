package dev.dkm.testkit;

import dev.dkm.api.math.Matrix;
import dev.dkm.network.probe.Rig;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sets of points on which invalid kernels show their faults. */
final class Points {
  private Points() {}

  /**
   * Random points and lattices in up to so many dimensions, at scales around 1. Kernels that fail
   * only in some dimensions fail first on lattices.
   */
  static Stream<Matrix> sets(int mostDimensions, int scalesPerOctave) {
    return Stream.of(
            Rig.random(12, 2, 1),
            Rig.random(24, 1, 2),
            Rig.random(32, 20, 3),
            lattice(32, 1),
            lattice(8, 2),
            lattice(4, 3),
            lattice(2, 6))
        .filter(x -> x.columns() <= mostDimensions)
        .flatMap(
            x ->
                IntStream.rangeClosed(-3 * scalesPerOctave, 2 * scalesPerOctave)
                    .mapToDouble(
                        k -> Math.rint(1000 * Math.pow(2, (double) k / scalesPerOctave)) / 1000)
                    .mapToObj(
                        scale ->
                            Matrix.of(
                                x.rows(),
                                x.columns(),
                                (i, j) -> Math.rint(1e5 * scale * x.get(i, j)) / 1e5)));
  }

  static IntFunction<Object> named(Matrix x) {
    return i -> Arrays.toString(x.row(i));
  }

  private static Matrix lattice(int side, int dimensions) {
    return Matrix.of(
        (int) Math.pow(side, dimensions),
        dimensions,
        (i, j) -> Math.floorMod(i / (int) Math.pow(side, j), side));
  }
}
