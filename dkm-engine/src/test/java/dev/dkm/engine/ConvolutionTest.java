package dev.dkm.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.internal.Window;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Shape;
import dev.dkm.api.math.Sums;
import dev.dkm.api.math.Windows;
import dev.dkm.engine.graph.Gradients;
import dev.dkm.engine.linalg.Factoriser;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each way of convolving against the definition, at sizes that leave ragged edges. */
class ConvolutionTest {
  @ParameterizedTest
  @CsvSource({
    // height, width, channels in and out, window, stride, examples
    "5, 7, 3, 17, 3, 1, 5",
    "7, 6, 16, 9, 3, 2, 16",
    "6, 5, 5, 33, 5, 3, 3",
    "4, 4, 8, 8, 1, 2, 9",
    "2, 1, 20, 20, 5, 1, 2",
    "9, 11, 13, 35, 3, 1, 3",
    "12, 12, 16, 16, 3, 1, 16",
    "3, 5, 130, 139, 3, 1, 2"
  })
  void theValueAndBothGradientsFollowTheDefinition(
      int height, int width, int in, int out, int size, int stride, int examples) {
    Window window = new Window(size, stride);
    Shape input = Shape.image(height, width, in);
    Shape output = window.output(input, out);
    Random random = new Random(0);
    double[][] images =
        Stream.generate(() -> random.doubles(input.size(), -1, 1).toArray())
            .limit(examples)
            .toArray(double[][]::new);
    double[][] weights =
        Stream.generate(() -> random.doubles(output.size(), -1, 1).toArray())
            .limit(examples)
            .toArray(double[][]::new);
    double[] filters = random.doubles((long) out * size * size * in, -1, 1).toArray();

    // The loss is a weighted sum of the outputs, and each input channel has a scale of 1.
    double[] loss = new double[1];
    double[] byFilters = new double[filters.length];
    double[] byScales = new double[in];
    for (int example = 0; example < examples; example++) {
      for (int o = 0; o < output.size(); o++) {
        for (int k = 0; k < size * size * in; k++) {
          int y = window.source(o / out / output.width(), k / in / size);
          int x = window.source(o / out % output.width(), k / in % size);
          if (y >= 0 && y < height && x >= 0 && x < width) {
            int filter = o % out * size * size * in + k;
            double part = weights[example][o] * images[example][(y * width + x) * in + k % in];
            loss[0] += part * filters[filter];
            byFilters[filter] += part;
            byScales[k % in] += part * filters[filter];
          }
        }
      }
    }

    Expr image = Program.input("image", input);
    Expr filter = Program.input("filters", Shape.shared(out, size * size * in));
    Expr scales = Program.input("scales", Shape.shared(1, in));
    Expr total =
        Sums.total(
            Windows.convolve(image.times(scales), filter, size, stride)
                .times(Program.input("weights", output)));
    List<double[]> results =
        new Program(
                Stream.concat(
                        Stream.of(total), Gradients.of(total, List.of(filter, scales)).stream())
                    .toList(),
                new Backend(Precision.FLOAT64, 16, new Workers(2), Factoriser.plain()))
            .run(
                (leaf, into) ->
                    Arrays.setAll(
                        into, i -> leaf.equals(filter) && i < filters.length ? filters[i] : 1),
                new Feed() {
                  @Override
                  public int size() {
                    return examples;
                  }

                  @Override
                  public void fill(Expr leaf, int example, double[] values, Scratch scratch) {
                    System.arraycopy(
                        (leaf.equals(image) ? images : weights)[example],
                        0,
                        values,
                        0,
                        leaf.shape().size());
                  }
                });
    List<double[]> expected = List.of(loss, byFilters, byScales);
    for (int i = 0; i < expected.size(); i++) {
      assertThat(Arrays.copyOf(results.get(i), expected.get(i).length))
          .containsExactly(expected.get(i), within(1e-10));
    }
  }
}
