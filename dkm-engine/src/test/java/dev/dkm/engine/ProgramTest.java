package dev.dkm.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Shape;
import dev.dkm.api.math.Sums;
import dev.dkm.engine.graph.Gradients;
import dev.dkm.engine.linalg.Factoriser;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProgramTest {
  @Test
  void aSumOverTilesAndItsGradientFollowTheDefinition() {
    Expr x = Program.input("x", Shape.row(2));
    Expr w = Program.input("w", Shape.shared(2, 1));
    Expr loss = Sums.total(Matrices.product(x, w).square());
    Feed rows =
        new Feed() {
          @Override
          public int size() {
            return 10;
          }

          @Override
          public void fill(Expr leaf, int example, double[] values, Scratch scratch) {
            values[0] = example;
            values[1] = 1;
          }
        };
    List<double[]> results =
        new Program(
                List.of(loss, Gradients.of(loss, List.of(w)).get(0)),
                new Backend(Precision.FLOAT32, 3, new Workers(2), Factoriser.plain()))
            .run(
                (leaf, into) -> {
                  into[0] = 2;
                  into[1] = 3;
                },
                rows);
    // The sums of i and of its square over 0 to 9 are 45 and 285.
    assertThat(results.get(0)[0]).isEqualTo(4 * 285 + 12 * 45 + 90);
    assertThat(results.get(1)).startsWith(4 * 285 + 6 * 45, 4 * 45 + 60);
  }
}
