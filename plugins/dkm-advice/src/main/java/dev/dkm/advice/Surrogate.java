package dev.dkm.advice;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import dev.dkm.api.Estimate;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.Task;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.SideColumn;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.advice.OpenModel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The models by which rows are judged. Early in a campaign the default model's doubt is widened, so
 * that its intervals hold on few rows. That would spend runs on exploring, so until then each
 * target that matters is judged by an exact GP of its own, uncalibrated.
 */
final class Surrogate {
  static final int FEW_ROWS = 40;
  private static final int FEWEST_ROWS = 4;
  private static final Options EXACT =
      Options.DEFAULTS.with(Option.LEARNERS, List.of("exact")).with(Option.FOLDS, 1);
  private final OpenModel model;
  private final int[] targets;
  private final Map<Integer, OpenModel> own = new HashMap<>();

  Surrogate(OpenModel model, Wishes wishes, Optional<Table> measured) {
    this.model = model;
    this.targets = wishes.targets();
    List<String> names = model.schema().targets();
    measured
        .filter(rows -> rows.rows() <= FEW_ROWS && isUsual(model))
        .ifPresent(
            rows -> {
              for (int target : targets) {
                String name = names.get(target);
                if (new ColumnText(rows, name).census().filled()
                    > Math.max(FEWEST_ROWS, model.schema().features().size())) {
                  own.put(
                      target,
                      model.retrained(
                          Table.of(
                              rows.columns().stream()
                                  .filter(
                                      column ->
                                          !names.contains(column.name())
                                              || column.name().equals(name))
                                  .toList()),
                          EXACT
                              .with(Option.TARGET, List.of(name))
                              .with(Option.LIKELIHOOD, resting(wishes, target))));
                }
              }
            });
  }

  /**
   * Whether it is a regression on numbers and categories, whose user has chosen nothing that would
   * be lost.
   */
  private static boolean isUsual(OpenModel model) {
    return model.schema().task() == Task.REGRESSION
        && model.schema().columns().stream().allMatch(column -> column.values().isEmpty())
        && model.model().info().model().equals("auto")
        && model.schema().sides().stream().noneMatch(SideColumn.GROUP::equals)
        && !model
            .model()
            .info()
            .options()
            .hasAny(
                Option.KERNEL,
                Option.LEARNERS,
                Option.LIKELIHOOD,
                Option.NOISE,
                Option.TIME_COLUMN,
                Option.TARGET_RANGE,
                Option.VALIDATION,
                Option.CALIBRATION);
  }

  Beliefs beliefs(Dataset rows) {
    int width = model.schema().targets().size();
    Beliefs all = new Beliefs(new double[rows.rows()][width], new double[rows.rows()][width]);
    Supplier<Predictions> shared = Suppliers.memoize(() -> model.model().predict(rows));
    for (int target : targets) {
      Predictions predictions =
          own.containsKey(target) ? own.get(target).model().predict(rows) : shared.get();
      for (int row = 0; row < rows.rows(); row++) {
        if (model.schema().task() == Task.CLASSIFICATION) {
          all.sds()[row][target] = predictions.information(row);
        } else {
          Estimate estimate = predictions.estimate(row, own.containsKey(target) ? 0 : target);
          all.means()[row][target] = estimate.mean();
          all.sds()[row][target] = estimate.modelSd();
        }
      }
    }
    return all;
  }

  /** Between some rows, for each target that matters. */
  Map<Integer, Matrix> covariances(Dataset rows) {
    Supplier<List<Matrix>> shared =
        Suppliers.memoize(() -> model.model().predictJoint(rows).covariances());
    return Maps.toMap(
        Ints.asList(targets),
        target ->
            own.containsKey(target)
                ? own.get(target).model().predictJoint(rows).covariances().get(0)
                : shared.get().get(target));
  }

  /**
   * Far from all runs a goal is expected to be as bad as the worst of them. At their mean, which
   * good runs have pulled up, the corners of the space would always look worth a run.
   */
  private static Spec resting(Wishes wishes, int target) {
    return Spec.of("gaussian")
        .with(
            "rest",
            -1.0
                * wishes.goals().stream()
                    .filter(goal -> goal.target() == target)
                    .mapToInt(Goal::direction)
                    .sum());
  }
}
