package dev.dkm.engine.internal.compute;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.math.SparseMatrix;
import dev.dkm.api.math.Sums;
import dev.dkm.engine.Backend;
import dev.dkm.engine.Feed;
import dev.dkm.engine.Precision;
import dev.dkm.engine.Program;
import dev.dkm.engine.Workers;
import dev.dkm.engine.graph.Gradients;
import dev.dkm.engine.linalg.Factoriser;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SparseLineTest {
  private static final int ROWS = 1100;

  private static SparseMatrix matrix() {
    Random random = new Random(1);
    SparseMatrix.Builder all = new SparseMatrix.Builder(ROWS, 40);
    IntStream.range(0, 3 * ROWS)
        .forEach(k -> all.add(random.nextInt(ROWS), random.nextInt(40), random.nextGaussian()));
    return all.build();
  }

  private static double[] dense(int width) {
    double[] b = Computes.float64().allocate(40 * width);
    Random random = new Random(2);
    Arrays.setAll(b, i -> random.nextGaussian());
    return b;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4, 8})
  void vectorCodeHasItsTwinsBits(int vectors) {
    int width = vectors * Computes.float64().lanes();
    SparseMatrix a = matrix();
    List<double[]> results = new ArrayList<>();
    for (Consumer<SparseLine<double[]>> routine :
        List.of(SparseLine::plain, SparseLine.candidate(vectors).code())) {
      SparseLine<double[]> line =
          SparseLine.of(a.entries(), dense(width), width, Computes.float64().allocate(width));
      line.to = 25;
      line.count = width;
      routine.accept(line);
      results.add(line.c);
    }
    assertThat(results.get(0)[width - 1]).isNotZero();
    assertThat(results.get(1)).containsExactly(results.get(0));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 16, 75})
  void theProductAndItsGradientAreTheDenseOnesOnAnyThreads(int width) {
    SparseMatrix a = matrix();
    double[][] full = new double[ROWS][40];
    a.map((i, j, value) -> full[i][j] = value);
    Expr b = Program.input("b", Shape.shared(40, width));
    BiFunction<Expr, Integer, List<double[]>> run =
        (product, threads) ->
            new Program(
                    List.of(product, Gradients.of(Sums.total(product.sin()), List.of(b)).get(0)),
                    new Backend(Precision.FLOAT64, 1, new Workers(threads), Factoriser.plain()))
                .run(
                    (leaf, into) -> System.arraycopy(dense(width), 0, into, 0, 40 * width),
                    Feed.EMPTY);
    List<double[]> sparse = run.apply(Matrices.product(a, b), 1);
    for (int i = 0; i < 2; i++) {
      int size = (i == 0 ? ROWS : 40) * width;
      assertThat(Arrays.copyOf(sparse.get(i), size))
          .containsExactly(
              Arrays.copyOf(
                  run.apply(Matrices.product(Expr.of(Matrix.of(full)), b), 1).get(i), size),
              within(1e-11))
          .containsExactly(Arrays.copyOf(run.apply(Matrices.product(a, b), 3).get(i), size));
    }
  }
}
