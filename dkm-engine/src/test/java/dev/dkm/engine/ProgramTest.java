package dev.dkm.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.sun.management.ThreadMXBean;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.math.Sums;
import dev.dkm.api.math.Windows;
import dev.dkm.engine.graph.Gradients;
import dev.dkm.engine.linalg.Factoriser;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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

  @Test
  void sumsAlongVeryWideRowsFollowTheDefinition() {
    int width = 1300;
    Matrix centres = Matrix.of(width, 1, (i, j) -> i / 500.0);
    Matrix weights = Matrix.of(width, 2, (i, j) -> Math.sin(i + j));
    Expr k =
        Matrices.product(Program.input("x", Shape.row(1)), Matrices.transpose(Expr.of(centres)))
            .minus(Matrices.transpose(Expr.of(centres)))
            .exp();
    List<double[]> results =
        Program.prepare(
                List.of(
                    Sums.perRow(k),
                    Matrices.product(k, Expr.of(weights)),
                    Matrices.columns(k, List.of(7)),
                    Matrices.columns(k, List.of(900))),
                Backend.serial(),
                (leaf, into) -> {})
            .rows(
                new Feed() {
                  @Override
                  public int size() {
                    return 1;
                  }

                  @Override
                  public void fill(Expr leaf, int example, double[] values, Scratch scratch) {
                    values[0] = 0.5;
                  }
                },
                Workers.SERIAL);
    IntToDoubleFunction entry = i -> Math.exp(-i / 1000.0);
    assertThat(
            new double[] {
              results.get(0)[0], results.get(1)[1], results.get(2)[0], results.get(3)[0]
            })
        .containsExactly(
            new double[] {
              IntStream.range(0, width).mapToDouble(entry).sum(),
              IntStream.range(0, width)
                  .mapToDouble(i -> entry.applyAsDouble(i) * weights.get(i, 1))
                  .sum(),
              entry.applyAsDouble(7),
              entry.applyAsDouble(900)
            },
            within(1e-10));
  }

  @Test
  void aSparseRowAloneHasTheBitsThatItHasInABatch() {
    Random random = new Random(0);
    Matrix weights = Matrix.of(701, 100, (i, j) -> random.nextGaussian());
    Expr x = Program.input("x", Shape.row(100));
    Pass<?> pass =
        Program.prepare(
            List.of(
                Matrices.product(
                    x, Matrices.transpose(Program.input("w", Shape.shared(701, 100))))),
            Backend.serial(),
            (leaf, into) -> System.arraycopy(weights.toArray(), 0, into, 0, 701 * 100));
    IntFunction<double[]> first =
        size ->
            Arrays.copyOf(
                pass.rows(
                        new Feed() {
                          @Override
                          public int size() {
                            return size;
                          }

                          @Override
                          public void fill(
                              Expr leaf, int example, double[] values, Scratch scratch) {
                            Arrays.setAll(values, j -> j % 40 == 3 ? j / 7.0 : 0);
                          }
                        },
                        Workers.SERIAL)
                    .get(0),
                701);
    assertThat(first.apply(1)).containsExactly(first.apply(2));
    assertThat(first.apply(1)[700])
        .isCloseTo(
            (3 * weights.get(700, 3) + 43 * weights.get(700, 43) + 83 * weights.get(700, 83)) / 7,
            within(1e-12));
  }

  @Test
  void aPassCountsTheMultiplyAddsThatItDoes() {
    Expr filters = Program.input("filters", Shape.shared(16, 9 * 16));
    Expr x = Windows.convolve(Program.input("x", Shape.image(8, 8, 16)), filters, 3, 1);
    Expr y =
        Matrices.product(
            Windows.convolve(x, filters, 3, 2).exp(),
            Matrices.lower(Program.input("root", Shape.shared(16, 16))));
    // Four patches of 36 points, 16 positions of 9 taps, and 16 positions of half a matrix.
    assertThat(Program.prepare(List.of(y), Backend.serial(), (leaf, into) -> {}).multiplyAdds())
        .isEqualTo((4 * 36 + 16 * 9 + 8) * 16 * 16);
  }

  @Test
  void aWarmTileAllocatesNothing() {
    Expr filters = Program.input("filters", Shape.shared(16, 9 * 16));
    Expr x = Windows.convolve(Program.input("x", Shape.image(6, 6, 16)), filters, 3, 1);
    x = Windows.convolve(Windows.max(x.exp().times(Sums.squaresPerRow(x)), 2), filters, 3, 2);
    Expr loss = Sums.total(Matrices.product(Windows.pool(x), filters).square());
    Program program =
        new Program(
            Gradients.of(loss, List.of(filters)),
            new Backend(Precision.FLOAT32, 2, Workers.SERIAL, Factoriser.plain()));
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    List<Long> allocated = new ArrayList<>(1000);
    long[] marks = new long[400];
    program.run(
        (leaf, into) -> Arrays.fill(into, 0.01),
        new Feed() {
          @Override
          public int size() {
            return marks.length;
          }

          @Override
          public void fill(Expr leaf, int example, double[] values, Scratch scratch) {
            marks[example] = threads.getCurrentThreadAllocatedBytes();
          }
        });
    for (int example = 2; example < marks.length; example += 2) {
      allocated.add(marks[example] - marks[example - 2]);
    }
    // The first tile makes its scratch, and a few ask for generated code.
    assertThat(allocated.get(0)).isPositive();
    assertThat(allocated.stream().filter(bytes -> bytes == 0).count())
        .isGreaterThan(allocated.size() * 3L / 4);
  }

  @Test
  void aCongruenceHasTheValueAndGradientsOfItsTwoProducts() {
    Expr c = Program.input("c", Shape.shared(37, 3 * 21));
    Expr root = Program.input("root", Shape.shared(21, 21));
    Expr k = Matrices.outer(root);
    Expr spread =
        Matrices.reshape(
            Matrices.product(Matrices.reshape(c, Shape.shared(37 * 3, 21)), k), c.shape());
    List<List<double[]>> results =
        Stream.of(Matrices.congruence(c, k), Matrices.product(spread, Matrices.transpose(c)))
            .map(
                value ->
                    Sums.total(
                        value.times(Expr.of(Matrix.of(37, 37, (i, j) -> Math.sin(i + 2 * j))))))
            .map(
                loss ->
                    Stream.concat(Stream.of(loss), Gradients.of(loss, List.of(c, root)).stream())
                        .toList())
            .map(
                roots ->
                    new Program(roots, Backend.serial())
                        .run((leaf, into) -> Arrays.setAll(into, i -> Math.cos(i * i)), Feed.EMPTY))
            .toList();
    int[] sizes = {1, c.shape().size(), root.shape().size()};
    for (int i = 0; i < sizes.length; i++) {
      assertThat(Arrays.copyOf(results.get(0).get(i), sizes[i]))
          .containsExactly(Arrays.copyOf(results.get(1).get(i), sizes[i]), within(1e-9));
    }
  }
}
