package dev.dkm.engine.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.internal.Op;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.math.Sums;
import dev.dkm.engine.Backend;
import dev.dkm.engine.Feed;
import dev.dkm.engine.Program;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class AffineMapsTest {
  private final Expr x = Program.input("x", Shape.row(5));

  @Test
  void standardisingBetweenTwoTrianglesLeavesOneProduct() {
    Expr z = Matrices.product(x, Matrices.transpose(Matrices.lower(matrix(5, 5, 1))));
    Expr standard = z.minus(matrix(1, 5, 2)).div(matrix(1, 5, 3)).plus(matrix(1, 5, 4)).times(0.3);
    Expr y = Matrices.product(standard, Matrices.lower(matrix(5, 5, 5)));
    Expr joined = AffineMaps.join(List.of(y)).get(0);
    assertThat(products(joined)).isEqualTo(1);
    assertThat(total(joined)).isCloseTo(total(y), within(1e-10));
  }

  @Test
  void aProductThatOthersReadIsKeptWithItsTriangles() {
    Expr z = Matrices.product(x, Matrices.lower(matrix(5, 5, 1)));
    Expr y =
        Matrices.product(z.times(matrix(1, 5, 2)).plus(1), Matrices.lower(matrix(5, 5, 3)))
            .plus(Sums.squaresPerRow(z));
    assertThat(multiplyAdds(y)).isEqualTo(25);
    assertThat(total(AffineMaps.join(List.of(y)).get(0))).isCloseTo(total(y), within(1e-10));
  }

  @Test
  void aNarrowWaistIsKept() {
    Expr y = Matrices.product(Matrices.product(x, matrix(5, 1, 1)), matrix(1, 5, 2));
    assertThat(multiplyAdds(y)).isEqualTo(10);
  }

  private static Expr matrix(int rows, int columns, int seed) {
    return Expr.of(Matrix.of(rows, columns, (i, j) -> 2 + Math.sin(seed + 3 * i + 7 * j * j)));
  }

  private static long products(Expr root) {
    return Graphs.order(List.of(root)).stream()
        .filter(expr -> expr.node().op() == Op.PRODUCT && !expr.shape().isShared())
        .count();
  }

  private static double multiplyAdds(Expr root) {
    return Program.prepare(List.of(root), Backend.serial(), (leaf, into) -> {}).multiplyAdds();
  }

  /** A sum that weighs each column differently, by a program that joins nothing. */
  private static double total(Expr value) {
    Feed rows =
        new Feed() {
          @Override
          public int size() {
            return 3;
          }

          @Override
          public void fill(Expr leaf, int example, double[] values, Scratch scratch) {
            Arrays.setAll(values, j -> Math.cos(example + j * j));
          }
        };
    return new Program(List.of(Sums.total(value.times(matrix(1, 5, 9)))), Backend.serial())
        .run((leaf, into) -> {}, rows)
        .get(0)[0];
  }
}
