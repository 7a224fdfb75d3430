package dev.dkm.core.internal.train;

import dev.dkm.api.spi.learner.Rows;
import dev.dkm.api.spi.learner.RowsView;
import dev.dkm.core.internal.preprocess.SideInput;
import java.util.List;

/**
 * Rows whose targets are a blend's surprises, for training a model of its noise. Of their side
 * columns, only the weights still apply.
 */
final class Surprises extends RowsView {
  /** The most that one member trains on. */
  static final int MOST_ROWS = 2000;

  private final List<double[]> surprises;
  private final List<SideInput> sides;

  /** The surprises are for each target, by row. */
  Surprises(Rows rows, List<double[]> surprises, List<SideInput> sides) {
    super(rows);
    this.surprises = surprises;
    this.sides = sides;
  }

  @Override
  public void targets(int row, double[] into) {
    for (int target = 0; target < surprises.size(); target++) {
      into[target] = target(row, target);
    }
  }

  @Override
  public double target(int row, int index) {
    return surprises.get(index)[row];
  }

  @Override
  public double side(int row, int index) {
    return sides.get(index).isWeight() ? super.side(row, index) : 0;
  }

  @Override
  public double side(int row, int index, double level) {
    return side(row, index);
  }
}
