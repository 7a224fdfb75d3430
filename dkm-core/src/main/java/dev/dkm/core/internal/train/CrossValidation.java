package dev.dkm.core.internal.train;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.ModelInfo;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Scores;
import dev.dkm.api.Task;
import dev.dkm.api.data.Dataset;
import dev.dkm.core.Comparison;
import dev.dkm.core.internal.data.Folds;
import dev.dkm.core.internal.data.Survey;
import dev.dkm.core.internal.engine.Workers;
import dev.dkm.core.internal.plugin.Registry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Fits several models on the same folds, each with preprocessing from its own training rows. */
public final class CrossValidation {
  private CrossValidation() {}

  public static List<Comparison> run(
      Registry registry,
      Workers workers,
      Dataset data,
      List<String> models,
      int splits,
      Options options,
      Listener listener) {
    if (splits < 2) {
      throw new InputException(
          "Comparing needs at least 2 splits, not %d; raise --splits.", splits);
    }
    Survey survey = Fit.survey(registry, data, options, listener);
    Folds folds =
        new Folds(survey, survey.encoder().encode(survey.data(), listener), options, splits);
    Options fixed =
        options.without(Option.CHECKPOINT).with(Option.TASK, survey.encoder().targets().task());
    models.forEach(
        model ->
            Blueprint.of(
                registry,
                survey.encoder(),
                folds.training(0).length,
                fixed.with(Option.MODEL, model)));
    List<Comparison> results = new ArrayList<>();
    for (String model : models) {
      long begun = System.nanoTime();
      List<Scores> scores = new ArrayList<>();
      for (int k = 0; k < splits; k++) {
        Listener part = part(listener, results.size() * splits + k, models.size() * splits);
        Model fitted =
            new Fit(
                    registry,
                    workers,
                    survey.data().select(folds.training(k)),
                    fixed.with(Option.MODEL, model),
                    part)
                .start("");
        scores.add(
            fitted.evaluate(
                known(survey.data().select(folds.heldOut(k)), fitted.info(), listener)));
      }
      results.add(
          new Comparison(model, List.copyOf(scores), Duration.ofNanos(System.nanoTime() - begun)));
    }
    return results;
  }

  /** A class that lies wholly in one fold cannot be scored there. */
  private static Dataset known(Dataset held, ModelInfo info, Listener listener) {
    if (info.task() == Task.REGRESSION) {
      return held;
    }
    Dataset known = Survey.withClasses(held, info.targets().get(0), info.classes());
    if (known.rows() < held.rows()) {
      listener.warning(
          "Left out "
              + (held.rows() - known.rows())
              + " held-out rows whose class is in no other fold.");
    }
    return known;
  }

  /** Reports one fit's progress as its share of the whole. */
  private static Listener part(Listener whole, int index, int parts) {
    return new Listener() {
      @Override
      public void progress(Progress progress) {
        whole.progress(
            new Progress(
                1000L * index + 1000 * progress.step() / progress.totalSteps(),
                1000L * parts,
                progress.loss()));
      }

      @Override
      public void warning(String message) {
        whole.warning(message);
      }

      @Override
      public boolean shouldStop() {
        return whole.shouldStop();
      }
    };
  }
}
