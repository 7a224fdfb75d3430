package dev.dkm.tables.fullrank;

import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.input.Bag;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.input.TermIndex;
import dev.dkm.api.spi.input.Terms;
import dev.dkm.api.spi.learner.KernelMatrix;
import dev.dkm.api.spi.learner.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The inner products with some rows, in the terms of all their bags and in their other features. It
 * takes time and memory in step with the terms, and never forms a matrix.
 */
final class LinearKernel {
  /** The standard deviations at which a feature is cut off. */
  private static final double FARTHEST = 4;

  private final Matrix features;
  private final List<Source> sources = new ArrayList<>();
  private final List<Integer> plain = new ArrayList<>();

  /**
   * A bag, its column and that column's index feature.
   *
   * @param scales bring each row's terms to unit length
   */
  @SuppressWarnings("ArrayRecordComponent") // Nothing changes it.
  private record Source(Bag bag, int column, int feature, TermIndex index, double[] scales) {}

  LinearKernel(List<InputColumn> columns, Matrix features) {
    this.features = features;
    for (int column = 0, at = 0; column < columns.size(); column++) {
      InputColumn own = columns.get(column);
      int first = at;
      for (Bag bag : own.bags()) {
        List<Terms> all =
            IntStream.range(0, features.rows())
                .mapToObj(row -> own.values().terms(bag, Feature.toIndex(features.get(row, first))))
                .toList();
        sources.add(
            new Source(
                bag,
                column,
                first,
                new TermIndex(all),
                all.stream().mapToDouble(LinearKernel::scale).toArray()));
      }
      for (Feature feature : own.features()) {
        if (feature.role() != Feature.Role.INDEX && feature.role() != Feature.Role.SUMMARY) {
          plain.add(at);
        }
        at++;
      }
    }
  }

  /** As {@link KernelMatrix#times}. */
  double[] times(double[] a, int width) {
    double[] result = new double[a.length];
    double[] weights = plainWeights(a, width);
    double[] row = new double[width];
    for (int i = 0; i < features.rows(); i++) {
      plainProduct(features.row(i), weights, row);
      System.arraycopy(row, 0, result, i * width, width);
    }
    for (Source source : sources) {
      double[] own = source.index.gramTimes(scaled(a, source.scales), width);
      Arrays.setAll(result, at -> result[at] + own[at] * source.scales[at / width]);
    }
    return result;
  }

  /** For any rows, their products with these, times a matrix. */
  Function<Rows, Matrix> weighted(double[] a, int width) {
    double[] weights = plainWeights(a, width);
    List<BiConsumer<Terms, double[]>> bags =
        sources.stream()
            .map(source -> source.index.weighted(scaled(a, source.scales), width))
            .toList();
    return rows ->
        Matrix.of(
            IntStream.range(0, rows.size())
                .mapToObj(
                    i -> {
                      double[] x = new double[rows.width()];
                      rows.features(i, x);
                      double[] sum = new double[width];
                      plainProduct(x, weights, sum);
                      for (int b = 0; b < bags.size(); b++) {
                        Source source = sources.get(b);
                        Terms terms =
                            rows.columns()
                                .get(source.column)
                                .values()
                                .terms(source.bag, Feature.toIndex(x[source.feature]));
                        double[] own = new double[width];
                        bags.get(b).accept(terms, own);
                        double scale = scale(terms);
                        Arrays.setAll(sum, c -> sum[c] + scale * own[c]);
                      }
                      return sum;
                    })
                .toArray(double[][]::new));
  }

  /** For each plain feature and then a constant, its products with a matrix's columns. */
  private double[] plainWeights(double[] a, int width) {
    double[] weights = new double[(plain.size() + 1) * width];
    for (int i = 0; i < features.rows(); i++) {
      double[] x = features.row(i);
      for (int j = 0; j <= plain.size(); j++) {
        double value = plain(x, j);
        for (int c = 0; c < width; c++) {
          weights[j * width + c] += value * a[i * width + c];
        }
      }
    }
    return weights;
  }

  private void plainProduct(double[] x, double[] weights, double[] into) {
    Arrays.fill(into, 0);
    for (int j = 0; j <= plain.size(); j++) {
      double value = plain(x, j);
      for (int c = 0; c < into.length; c++) {
        into[c] += value * weights[j * into.length + c];
      }
    }
  }

  /** Together they are small beside a bag, or the steps would serve them alone. */
  private double plain(double[] x, int j) {
    return 0.3
        * (j == plain.size()
            ? 1
            : Math.max(-FARTHEST, Math.min(FARTHEST, x[plain.get(j)])) / Math.sqrt(plain.size()));
  }

  private static double[] scaled(double[] a, double[] scales) {
    int width = a.length / scales.length;
    return IntStream.range(0, a.length).mapToDouble(at -> a[at] * scales[at / width]).toArray();
  }

  private static double scale(Terms terms) {
    return 1 / Math.sqrt(Math.max(Double.MIN_NORMAL, terms.dot(terms)));
  }
}
