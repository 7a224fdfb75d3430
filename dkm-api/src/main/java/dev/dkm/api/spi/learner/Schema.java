package dev.dkm.api.spi.learner;

import dev.dkm.api.Task;
import dev.dkm.api.data.Scaling;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.input.InputColumn;
import java.util.List;

/**
 * What a model's rows consist of.
 *
 * @param features one example's shape
 * @param columns those of a table that make up the features, if they come from one
 * @param spatial whether the features lie on a grid, as pixels do
 * @param outputs the number of targets or classes
 * @param targets their columns' names
 * @param scalings take each of a regression's targets from the model's units to its own, or to its
 *     logarithm
 * @param sides the names of the side columns that rows carry
 */
public record Schema(
    Shape features,
    List<InputColumn> columns,
    boolean spatial,
    Task task,
    int outputs,
    List<String> targets,
    List<Scaling> scalings,
    List<String> sides) {
  /** What a single target is divided by; otherwise 1. */
  public double unit() {
    return scalings.size() == 1 ? scalings.get(0).sd() : 1;
  }

  /** The same, with columns of the same widths that know other values. */
  public Schema withColumns(List<InputColumn> others) {
    return new Schema(features, others, spatial, task, outputs, targets, scalings, sides);
  }

  /**
   * The features of made-up rows, in which each column takes its training values independently of
   * the others.
   */
  public Matrix madeUp(int rows) {
    double[][] features = new double[rows][columns.stream().mapToInt(InputColumn::width).sum()];
    int at = 0;
    for (InputColumn input : columns) {
      int[] order = KeyedRandom.of(at, "typical").permutation(rows);
      for (int row = 0; row < rows; row++) {
        System.arraycopy(
            input.typical((order[row] + 0.5) / rows), 0, features[row], at, input.width());
      }
      at += input.width();
    }
    return Matrix.of(features);
  }
}
