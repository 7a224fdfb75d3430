package dev.dkm.network.trace;

import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.learner.Rows;
import java.util.List;

/** Rows that need no encoding. Classes are one-hot, and every side column is 0 and 1 in turn. */
public final class MatrixRows implements Rows {
  private final Matrix x;
  private final Matrix y;
  private final double[] features;
  private final List<InputColumn> columns;

  public MatrixRows(Matrix x, Matrix y, List<InputColumn> columns) {
    this.x = x;
    this.y = y;
    this.features = x.toArray();
    this.columns = columns;
  }

  @Override
  public int size() {
    return x.rows();
  }

  @Override
  public int width() {
    return x.columns();
  }

  @Override
  public List<InputColumn> columns() {
    return columns;
  }

  @Override
  public void features(int row, double[] into) {
    System.arraycopy(features, row * x.columns(), into, 0, x.columns());
  }

  @Override
  public double target(int row, int index) {
    return y.get(row, index);
  }

  @Override
  public void targets(int row, double[] into) {
    for (int j = 0; j < y.columns(); j++) {
      into[j] = y.get(row, j);
    }
  }

  @Override
  public double side(int row, int index) {
    return row % 2;
  }

  @Override
  public double side(int row, int index, double level) {
    return side(row, index);
  }

  @Override
  public double weight(int row) {
    return 1;
  }
}
