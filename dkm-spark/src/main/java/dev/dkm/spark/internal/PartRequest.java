package dev.dkm.spark.internal;

import com.google.common.collect.Maps;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.api.spi.learner.RowsView;
import dev.dkm.api.spi.learner.Schema;
import dev.dkm.core.internal.model.Assignment;
import dev.dkm.files.format.Headers;
import dev.dkm.network.trace.MatrixRows;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * One of a learner's parts, with all that another process needs to fit it.
 *
 * @param fitting the JSON of its candidate
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record PartRequest(
    byte[] fitting,
    Map<String, double[][]> start,
    double[][] features,
    double[][] targets,
    double[][] hot,
    double[][] sides,
    double[] weights)
    implements Serializable {
  static PartRequest of(byte[] fitting, Schema schema, Map<String, Matrix> start, Rows rows) {
    double[][] hot = new double[rows.size()][schema.outputs()];
    IntStream.range(0, rows.size()).forEach(row -> rows.targets(row, hot[row]));
    return new PartRequest(
        fitting,
        arrays(start),
        rows.features().toRows(),
        Matrix.of(rows.size(), schema.targets().size(), rows::target).toRows(),
        hot,
        Matrix.of(rows.size(), schema.sides().size(), rows::side).toRows(),
        IntStream.range(0, rows.size()).mapToDouble(rows::weight).toArray());
  }

  /** The part's weights. */
  public Map<String, double[][]> answer() {
    Assignment own = Headers.read(fitting, Fitting.class).assignment();
    Rows rows =
        new RowsView(new MatrixRows(Matrix.of(features), Matrix.of(hot), own.schema().columns())) {
          @Override
          public double target(int row, int index) {
            return targets[row][index];
          }

          @Override
          public double side(int row, int index) {
            return sides[row][index];
          }

          @Override
          public double weight(int row) {
            return weights[row];
          }
        };
    return arrays(own.learner().fitPart(own, matrices(start), rows));
  }

  static Map<String, Matrix> matrices(Map<String, double[][]> arrays) {
    return new HashMap<>(Maps.transformValues(arrays, Matrix::of));
  }

  private static Map<String, double[][]> arrays(Map<String, Matrix> matrices) {
    return new HashMap<>(Maps.transformValues(matrices, Matrix::toRows));
  }
}
