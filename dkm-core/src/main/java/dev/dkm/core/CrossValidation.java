package dev.dkm.core;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.ModelInfo;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Scores;
import dev.dkm.api.Task;
import dev.dkm.api.data.Dataset;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Folds;
import dev.dkm.core.internal.preprocess.Rules;
import dev.dkm.core.internal.preprocess.TrainingData;
import dev.dkm.core.internal.train.Blueprint;
import dev.dkm.core.internal.train.Fit;
import dev.dkm.engine.Workers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Fits several models on the same folds, each with preprocessing from its own training rows. */
final class CrossValidation {
  private CrossValidation() {}

  static List<Comparison> run(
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
    TrainingData prepared = Fit.prepare(registry, data, options, Rules.CURRENT, listener);
    Folds folds =
        new Folds(prepared, prepared.encoder().encode(prepared.data(), listener), options, splits);
    Options fixed =
        options.without(Option.CHECKPOINT).with(Option.TASK, prepared.encoder().targets().task());
    models.forEach(
        model ->
            Blueprint.of(
                registry,
                prepared.encoder(),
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
                    prepared.data().select(folds.training(k)),
                    fixed.with(Option.MODEL, model),
                    part)
                .start();
        scores.add(
            fitted.evaluate(
                known(prepared.data().select(folds.heldOut(k)), fitted.info(), listener)));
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
    Dataset known = TrainingData.withClasses(held, info.targets().get(0), info.classes());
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
