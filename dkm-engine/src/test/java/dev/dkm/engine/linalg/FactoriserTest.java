package dev.dkm.engine.linalg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dkm.api.NumericalException;
import org.junit.jupiter.api.Test;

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
}
