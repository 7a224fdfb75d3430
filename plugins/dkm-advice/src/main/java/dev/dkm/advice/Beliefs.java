package dev.dkm.advice;

import com.google.common.collect.ObjectArrays;
import dev.dkm.api.Estimate;
import dev.dkm.api.Predictions;
import dev.dkm.api.Task;
import dev.dkm.api.spi.advice.OpenModel;
import dev.dkm.api.spi.learner.Rows;
import java.util.stream.IntStream;

/**
 * What a model makes of some rows: each target's function as a Gaussian, by row and then target. A
 * classifier's deviation is what a label would teach.
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing changes them.
record Beliefs(double[][] means, double[][] sds) {
  static final Beliefs NONE = new Beliefs(new double[0][], new double[0][]);

  /** Only for the targets that matter. */
  static Beliefs of(OpenModel model, Wishes wishes, Rows rows) {
    Predictions predictions = model.predict(rows);
    int width = model.schema().targets().size();
    int[] targets = wishes.targets();
    Beliefs all = new Beliefs(new double[rows.size()][width], new double[rows.size()][width]);
    for (int row = 0; row < rows.size(); row++) {
      for (int target : targets) {
        if (model.schema().task() == Task.CLASSIFICATION) {
          all.sds[row][target] = predictions.information(row);
        } else {
          Estimate estimate = predictions.estimate(row, target);
          all.means[row][target] = estimate.mean();
          all.sds[row][target] = estimate.modelSd();
        }
      }
    }
    return all;
  }

  int size() {
    return means.length;
  }

  Beliefs select(int... rows) {
    return new Beliefs(
        IntStream.of(rows).mapToObj(row -> means[row]).toArray(double[][]::new),
        IntStream.of(rows).mapToObj(row -> sds[row]).toArray(double[][]::new));
  }

  Beliefs plus(Beliefs more) {
    return new Beliefs(
        ObjectArrays.concat(means, more.means, double[].class),
        ObjectArrays.concat(sds, more.sds, double[].class));
  }
}
