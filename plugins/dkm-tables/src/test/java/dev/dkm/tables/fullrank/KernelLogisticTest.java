package dev.dkm.tables.fullrank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.math.Densities;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KernelLogisticTest {
  private static final int ROWS = 60;
  private static final int CLASSES = 3;

  /** At the optimum each coefficient is the prior's variance times its weighted residual. */
  @Test
  void theFitIsStationary() {
    KernelLogistic.Products kernel = KernelLogisticTest::decaying;
    double[] oneHot =
        IntStream.range(0, ROWS * CLASSES)
            .mapToDouble(at -> at / CLASSES / 7 % CLASSES == at % CLASSES ? 1 : 0)
            .toArray();
    double[] weights = IntStream.range(0, ROWS).mapToDouble(row -> row % 3).toArray();
    double[] a = new KernelLogistic(kernel, oneHot, CLASSES).fit(weights, 2);
    double[] logits = kernel.times(a, CLASSES);
    for (int at = 0; at < a.length; at++) {
      int row = at / CLASSES;
      double p =
          Densities.softmax(Arrays.copyOfRange(logits, row * CLASSES, (row + 1) * CLASSES))[
              at % CLASSES];
      assertThat(a[at]).isCloseTo(2 * weights[row] * (oneHot[at] - p), within(0.01));
    }
  }

  private static double[] decaying(double[] x, int columns) {
    return IntStream.range(0, x.length)
        .mapToDouble(
            at ->
                IntStream.range(0, ROWS)
                    .mapToDouble(
                        j ->
                            Math.exp(-Math.abs(at / columns - j) / 4.0)
                                * x[j * columns + at % columns])
                    .sum())
        .toArray();
  }
}
