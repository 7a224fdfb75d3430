package dev.dkm.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SymmetricBlocksTest {
  /** The sizes lie on both sides of a block's edge. */
  @ParameterizedTest
  @ValueSource(ints = {1, 191, 192, 193, 450})
  void productsAndSolvesFollowTheirDefinitionsOnAnyThreads(int n) {
    double[] s = new Random(1).doubles(n).toArray();
    double[] y = new Random(2).doubles(n).toArray();
    double[] product = matrix(n, 2).times(y, 1);
    double[] x = matrix(n, 2).solve(s, y);
    for (int row = 0; row < n; row++) {
      int i = row;
      assertThat(product[i])
          .isCloseTo(
              IntStream.range(0, n).mapToDouble(j -> entry(i, j) * y[j]).sum(), within(1e-11));
      assertThat(
              x[i] + IntStream.range(0, n).mapToDouble(j -> s[i] * entry(i, j) * s[j] * x[j]).sum())
          .isCloseTo(y[i], within(1e-11));
    }
    assertThat(matrix(n, 1).solve(s, y)).isEqualTo(x);
  }

  @Test
  void float32GivesAboutSixDigits() {
    double[] s = new Random(1).doubles(450).toArray();
    assertThat(matrix(Precision.FLOAT32, 450, 2).solve(s, s))
        .containsExactly(matrix(450, 2).solve(s, s), within(2e-5))
        .isEqualTo(matrix(Precision.FLOAT32, 450, 1).solve(s, s));
  }

  private static SymmetricBlocks<?> matrix(int n, int threads) {
    return matrix(Precision.FLOAT64, n, threads);
  }

  private static SymmetricBlocks<?> matrix(Precision precision, int n, int threads) {
    return SymmetricBlocks.of(
        precision,
        n,
        (from, to) ->
            IntStream.range(from, n)
                .boxed()
                .flatMapToDouble(i -> IntStream.range(from, to).mapToDouble(j -> entry(i, j)))
                .toArray(),
        new Workers(threads));
  }

  private static double entry(int i, int j) {
    return Math.exp(-Math.abs(i - j) / 30.0);
  }
}
