package dev.dkm.core.internal.train;

import dev.dkm.core.internal.preprocess.Examples;
import dev.dkm.core.internal.preprocess.SideInput;
import java.util.List;

/**
 * Examples whose targets are a blend's surprises, for training a model of its noise.
 *
 * @param surprises for each target, by row
 * @param sides those of the examples, of which only the weights still apply
 */
record NoiseExamples(Examples examples, List<double[]> surprises, List<SideInput> sides)
    implements Examples {
  /** The most that one member trains on. */
  static final int MOST_ROWS = 2000;

  @Override
  public int size() {
    return examples.size();
  }

  @Override
  public void features(int row, double[] into) {
    examples.features(row, into);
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
    return sides.get(index).isWeight() ? examples.side(row, index) : 0;
  }

  @Override
  public double side(int row, int index, double level) {
    return side(row, index);
  }
}
