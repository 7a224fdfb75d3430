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
import dev.dkm.core.internal.preprocess.RowFilters;
import dev.dkm.core.internal.preprocess.Rules;
import dev.dkm.core.internal.preprocess.TrainingData;
import dev.dkm.core.internal.train.Fit;
import dev.dkm.engine.Workers;
import dev.dkm.engine.graph.Graphs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Fits several models on the same folds, each with preprocessing from its own training rows. */
final class CrossValidation {
  private CrossValidation() {}

  static List<Comparison> run(
      Registry registry,
      Workers workers,
      Dataset data,
      List<Options> variants,
      int splits,
      Options options,
      Listener listener) {
    if (splits < 2) {
      throw new InputException(
          "Comparing needs at least 2 splits, not %d; raise --splits.", splits);
    }
    Rules rules = Rules.current(registry);
    Options first = options.with(variants.get(0));
    TrainingData prepared = TrainingData.of(registry, data, first, rules, listener);
    Folds folds =
        new Folds(
            prepared,
            prepared.encoder().encode(prepared.data(), listener),
            first,
            splits,
            0,
            rules,
            registry.splitter(first));
    Options fixed =
        options.without(Option.CHECKPOINT).with(Option.TASK, prepared.encoder().targets().task());
    List<Options> all = variants.stream().map(fixed::with).toList();
    // A mistake in the last should show before the first has trained.
    all.forEach(
        own ->
            new Fit(
                    registry,
                    workers,
                    prepared.data().select(folds.training(0)),
                    own,
                    Listener.SILENT)
                .firstCandidate());
    List<Comparison> results = new ArrayList<>();
    for (Options own : all) {
      long begun = System.nanoTime();
      List<Scores> scores = new ArrayList<>();
      for (int k = 0; k < splits; k++) {
        Listener part = part(listener, results.size() * splits + k, all.size() * splits);
        Model fitted =
            new Fit(registry, workers, prepared.data().select(folds.training(k)), own, part)
                .start();
        scores.add(
            withEachTarget(
                fitted.evaluate(
                    known(prepared.data().select(folds.heldOut(k)), fitted.info(), listener))));
      }
      results.add(
          new Comparison(
              own.get(Option.MODEL).orElseThrow(),
              own.get(Option.KERNEL),
              List.copyOf(scores),
              Duration.ofNanos(System.nanoTime() - begun)));
    }
    return results;
  }

  /** An error has its own target's units. */
  private static Scores withEachTarget(Scores scores) {
    Map<String, Double> metrics = new LinkedHashMap<>(scores.metrics());
    if (scores.targets().size() > 1) {
      scores
          .targets()
          .forEach((target, own) -> metrics.put(target + "_rmse", Graphs.at(own, "rmse")));
    }
    return new Scores(
        scores.rows(), metrics, scores.classes(), scores.targets(), scores.baseline());
  }

  /** A class that lies wholly in one fold cannot be scored there. */
  private static Dataset known(Dataset held, ModelInfo info, Listener listener) {
    if (info.task() == Task.REGRESSION) {
      return held;
    }
    Dataset known = RowFilters.withClasses(held, info.targets().get(0), info.classes());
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
