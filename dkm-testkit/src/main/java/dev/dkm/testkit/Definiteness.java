package dev.dkm.testkit;

import dev.dkm.api.math.Matrix;
import dev.dkm.network.probe.Rig;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Checks that a matrix is a Gram matrix. */
final class Definiteness {
  private Definiteness() {}

  /**
   * What is wrong with the kernel of some points, if anything; {@code point} describes one of them.
   */
  static Optional<String> problem(Matrix k, IntFunction<Object> point) {
    return asymmetry(k, point).or(() -> indefiniteness(k, point));
  }

  static Optional<String> asymmetry(Matrix k, IntFunction<Object> point) {
    return IntStream.range(0, k.rows())
        .boxed()
        .flatMap(
            i ->
                IntStream.range(0, i)
                    .filter(j -> !Check.close(k.get(i, j), k.get(j, i), 1e-9))
                    .mapToObj(
                        j ->
                            "k(x, y) = "
                                + k.get(i, j)
                                + " but k(y, x) = "
                                + k.get(j, i)
                                + " for the points "
                                + List.of(point.apply(i), point.apply(j))))
        .findFirst();
  }

  /** Drops points for as long as the matrix stays indefinite, to leave a small counter-example. */
  static Optional<String> indefiniteness(Matrix k, IntFunction<Object> point) {
    List<Integer> kept = new ArrayList<>(IntStream.range(0, k.rows()).boxed().toList());
    if (isSemidefinite(k)) {
      return Optional.empty();
    }
    for (int i = k.rows() - 1; i >= 0 && kept.size() > 1; i--) {
      int dropped = kept.remove(i);
      if (isSemidefinite(part(k, kept))) {
        kept.add(i, dropped);
      }
    }
    return Optional.of(
        "the points "
            + kept.stream().map(point::apply).toList()
            + " give the indefinite matrix "
            + part(k, kept));
  }

  /** The matrix of the inducing points, and of those with each data point in turn. */
  static Optional<String> problem(Rig.Probe blocks, IntFunction<Object> inducing) {
    int m = blocks.ii().rows();
    return problem(blocks.ii(), inducing)
        .or(
            () ->
                IntStream.range(0, blocks.ti().rows())
                    .mapToObj(
                        row ->
                            indefiniteness(
                                Matrix.of(
                                    m + 1,
                                    m + 1,
                                    (i, j) ->
                                        i < m && j < m
                                            ? blocks.ii().get(i, j)
                                            : i == j
                                                ? blocks.t().get(row, 0)
                                                : blocks.ti().get(row, Math.min(i, j))),
                                i -> i < m ? inducing.apply(i) : "data " + row))
                    .flatMap(Optional::stream)
                    .findFirst());
  }

  private static Matrix part(Matrix k, List<Integer> kept) {
    return Matrix.of(kept.size(), kept.size(), (i, j) -> k.get(kept.get(i), kept.get(j)));
  }

  /** The ridge allows for a square root of rounding error, which distances near zero bring. */
  private static boolean isSemidefinite(Matrix k) {
    int n = k.rows();
    double ridge =
        1e-12
            + 1e-6
                * IntStream.range(0, n).mapToDouble(i -> Math.abs(k.get(i, i))).max().orElseThrow();
    return Rig.isPositiveDefinite(Matrix.of(n, n, (i, j) -> k.get(i, j) + (i == j ? ridge : 0)));
  }
}
