package dev.dkm.core.internal.preprocess;

import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.learner.Rows;
import java.util.List;

/** Training's examples and then more, numbered as one. */
public record JoinedRows(Rows first, Rows second) implements Rows {
  @Override
  public int size() {
    return first.size() + second.size();
  }

  @Override
  public int width() {
    return first.width();
  }

  /** The second's know training's raw values too. */
  @Override
  public List<InputColumn> columns() {
    return second.columns();
  }

  @Override
  public void features(int row, double[] into) {
    part(row).features(within(row), into);
  }

  @Override
  public void targets(int row, double[] into) {
    part(row).targets(within(row), into);
  }

  @Override
  public double target(int row, int index) {
    return part(row).target(within(row), index);
  }

  @Override
  public double side(int row, int index) {
    return part(row).side(within(row), index);
  }

  @Override
  public double side(int row, int index, double level) {
    return part(row).side(within(row), index, level);
  }

  @Override
  public double weight(int row) {
    return part(row).weight(within(row));
  }

  @Override
  public double knownNoise(int row, double level) {
    return part(row).knownNoise(within(row), level);
  }

  @Override
  public boolean isBound(int row) {
    return part(row).isBound(within(row));
  }

  private Rows part(int row) {
    return row < first.size() ? first : second;
  }

  private int within(int row) {
    return row < first.size() ? row : row - first.size();
  }
}
