package dev.dkm.engine.linalg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.NumericalException;
import dev.dkm.api.math.Matrix;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FactoriserTest {
  @Test
  void jitterIsRelativeBoundedAndReported() {
    Factoriser factoriser = Factoriser.plain();
    factoriser.cholesky(new double[] {4e20, 4e20, 4e20, 4e20}, new double[4], 2, "layer 2");
    assertThat(factoriser.jitterReport().orElseThrow()).contains("1e-10", "layer 2");
    assertThatThrownBy(
            () -> factoriser.cholesky(new double[] {1, 1.01, 1.01, 1}, new double[4], 2, "layer 3"))
        .isInstanceOf(NumericalException.class)
        .hasMessageContaining("layer 3");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 12, 49})
  void plainEigenvectorsAgreeWithLapacks(int n) {
    double[] x = new Random(n).doubles((long) n * n, -1, 1).toArray();
    double[] a = Matrix.of(n, n, (i, j) -> x[i * n + j] + x[j * n + i]).toArray();
    double[] plain = new double[n * (n + 1)];
    double[] expected = new double[n * (n + 1)];
    Jacobi.eigen(a, plain, n);
    Lapack.eigen(a, expected, n);
    for (int i = 0; i < plain.length; i++) {
      double sign = i < n ? 1 : Math.signum(plain[i / n * n] * expected[i / n * n]);
      assertThat(sign * plain[i]).isCloseTo(expected[i], within(1e-10));
    }
  }
}
