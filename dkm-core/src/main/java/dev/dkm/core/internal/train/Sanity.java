package dev.dkm.core.internal.train;

import dev.dkm.api.Listener;
import dev.dkm.api.ModelInfo;
import dev.dkm.api.Scores;
import dev.dkm.api.Task;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.math.Picks;
import dev.dkm.core.internal.model.TrainedModel;
import java.util.Locale;
import java.util.Map;

/** Warns of a regression that has gone wrong without any error. */
final class Sanity {
  private static final int ROWS = 300;

  /** Chance makes a model of pure noise a little worse than the mean. */
  private static final double WORSE = 1.15;

  private Sanity() {}

  /**
   * Judges by the held-out rows or, with none and a likelihood that has no closed form, by some
   * training rows.
   */
  static void check(TrainedModel model, Dataset data, boolean conjugate, Listener listener) {
    ModelInfo info = model.info();
    if (info.task() != Task.REGRESSION
        || info.baseline().isPresent()
        || (conjugate && info.validation().isEmpty())) {
      return;
    }
    Scores scores =
        info.validation()
            .orElseGet(() -> model.besideGuessing(data.select(Picks.thin(data.rows(), ROWS))));
    (scores.targets().isEmpty()
            ? Map.of(info.targets().get(0), scores.metrics())
            : scores.targets())
        .forEach(
            (target, own) -> check(target, new Scores(scores.rows(), own), conjugate, listener));
  }

  private static void check(String target, Scores scores, boolean conjugate, Listener listener) {
    if (scores.get("baselineRmse") > 0
        && !(scores.get("rmse") <= WORSE * scores.get("baselineRmse"))) {
      listener.warning(
          String.format(
              Locale.ROOT,
              "The fit of '%s' is worse than guessing the mean: its error is %.4g, against %.4g."
                  + " %s",
              target,
              scores.get("rmse"),
              scores.get("baselineRmse"),
              conjugate
                  ? "Try another kernel, or more steps."
                  : "A likelihood sees the target standardised unless its support() says"
                      + " otherwise."));
    }
  }
}
