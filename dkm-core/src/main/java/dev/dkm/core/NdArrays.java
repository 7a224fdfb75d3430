package dev.dkm.core;

import dev.dkm.api.InputException;
import dev.dkm.api.Predictions;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Converts to and from ND4J. It is the only class that needs ND4J, and it copies: the caller owns
 * every array, and should close those that it is given.
 */
public final class NdArrays {
  private NdArrays() {}

  /** A matrix as columns named x1, x2 and so on. */
  public static Table table(INDArray x) {
    return Table.of(rows(x));
  }

  /** The same with targets: a vector is named y, and a matrix's columns y1, y2 and so on. */
  public static Table table(INDArray x, INDArray y) {
    Table table = table(x);
    List<Column> targets = table(y).columns();
    for (int j = 0; j < targets.size(); j++) {
      table =
          table.with(
              Column.of(
                  targets.size() == 1 ? "y" : "y" + (j + 1),
                  IntStream.range(0, targets.get(j).size())
                      .mapToDouble(targets.get(j).numbers().orElseThrow())
                      .toArray()));
    }
    return table;
  }

  /** A matrix, such as a learned Gram matrix, in float64. */
  public static INDArray of(Matrix matrix) {
    return Nd4j.create(
        matrix.toArray(), new long[] {matrix.rows(), matrix.columns()}, DataType.DOUBLE);
  }

  /** A regression's mean and standard deviation for one target, as [rows, 2]. */
  public static INDArray estimates(Predictions predictions, int target) {
    return of(
        Matrix.of(
            IntStream.range(0, predictions.rows())
                .mapToObj(row -> predictions.estimate(row, target))
                .map(estimate -> new double[] {estimate.mean(), estimate.sd()})
                .toArray(double[][]::new)));
  }

  /** A classifier's probabilities, as [rows, classes]. */
  public static INDArray probabilities(Predictions predictions) {
    return of(
        Matrix.of(
            IntStream.range(0, predictions.rows())
                .mapToObj(predictions::probabilities)
                .toArray(double[][]::new)));
  }

  private static double[][] rows(INDArray array) {
    if (array.rank() == 1) {
      return DoubleStream.of(array.toDoubleVector())
          .mapToObj(value -> new double[] {value})
          .toArray(double[][]::new);
    }
    if (array.rank() != 2) {
      throw new InputException(
          "The array has shape %s; give a vector or a matrix.", Arrays.toString(array.shape()));
    }
    return array.toDoubleMatrix();
  }
}
