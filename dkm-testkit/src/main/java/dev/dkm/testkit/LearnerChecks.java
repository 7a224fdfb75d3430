package dev.dkm.testkit;

import com.google.common.base.Suppliers;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.primitives.Doubles;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.Task;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.input.DataKind;
import dev.dkm.api.spi.learner.Learner;
import dev.dkm.core.probe.Workbench;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The contract of a {@link Learner}, on each kind of data for which it offers anything. */
record LearnerChecks(Workbench bench, Spec spec) {
  private static final Options BRIEF =
      Options.target("y").with(Option.STEPS, 6).with(Option.FOLDS, 2);

  private record Trial(String name, Dataset data, Options options) {}

  Map<String, Check> all() {
    Map<String, Check> checks = new LinkedHashMap<>();
    List<Trial> taken = new ArrayList<>();
    try {
      Stream.of(
              new Trial("numbers", TrialData.numbers(), BRIEF),
              new Trial("classes", TrialData.classes(), BRIEF))
          .filter(this::takes)
          .forEach(taken::add);
      Stream.of(
              new Trial(
                  "a time series",
                  TrialData.numbers()
                      .replacing(
                          Column.of(
                              "x1", IntStream.range(0, TrialData.ROWS).asDoubleStream().toArray())),
                  BRIEF.with(Option.TIME_COLUMN, "x1")),
              new Trial(
                  "classes in time", TrialData.classes(), BRIEF.with(Option.TIME_COLUMN, "x1")),
              new Trial("linked rows", TrialData.linked(TrialData.numbers()), BRIEF),
              new Trial("images", TrialData.images(), BRIEF))
          .filter(
              trial ->
                  taken.isEmpty()
                      && (trial.data instanceof Table
                          || bench.ids(DataKind.class).contains("images"))
                      && takes(trial))
          .findFirst()
          .ifPresent(taken::add);
    } catch (RuntimeException e) {
      return Map.of(
          "its offer",
          () -> {
            throw e;
          });
    }
    for (Trial trial : taken) {
      Options options = trial.options.with(Option.LEARNERS, List.of(spec.id()));
      Supplier<Model> model = Suppliers.memoize(() -> bench.fit(trial.data, options));
      checks.put(
          "a distribution for each row alone, on " + trial.name,
          () -> predictsAlone(model.get(), trial.data));
      checks.put(
          "saving and loading, on " + trial.name,
          () ->
              same(
                  model.get(),
                  bench.reloaded(model.get()),
                  trial.data,
                  "after saving; return from fit all that load needs"));
      checks.put(
          "repeating and resuming, on " + trial.name,
          () ->
              same(
                  model.get(),
                  resumed(trial.data, options),
                  trial.data,
                  "when trained again with a stop at step 3; use no randomness but Job.seed, and"
                      + " keep all state in the checkpoint"));
    }
    return checks;
  }

  private boolean takes(Trial trial) {
    return bench.takes(spec.id(), trial.data, trial.options);
  }

  private static Optional<String> predictsAlone(Model model, Dataset data) {
    List<List<Double>> together = answers(model, data);
    Dataset bare =
        data instanceof Table table
            ? Table.of(
                table.columns().stream().filter(column -> !column.name().equals("y")).toList())
            : data;
    return Check.unless(
            Double.isFinite(model.evaluate(data).get("logLikelihood")),
            () -> "its training rows have no finite log-likelihood")
        .or(
            () ->
                IntStream.range(0, data.rows())
                    .boxed()
                    .flatMap(
                        row -> {
                          List<Double> alone = answers(model, bare.select(row)).get(0);
                          return Check.unless(
                              IntStream.range(0, alone.size())
                                  .allMatch(
                                      i ->
                                          Check.close(
                                              alone.get(i), together.get(row).get(i), 1e-6)),
                              () ->
                                  "row "
                                      + (row + 1)
                                      + " gets "
                                      + together.get(row)
                                      + " among the others, and "
                                      + alone
                                      + " alone and without its target")
                              .stream();
                        })
                    .findFirst());
  }

  private static Optional<String> same(Model model, Model other, Dataset data, String when) {
    List<List<Double>> before = answers(model, data);
    List<List<Double>> after = answers(other, data);
    return IntStream.range(0, data.rows())
        .filter(row -> !before.get(row).equals(after.get(row)))
        .mapToObj(
            row ->
                "row "
                    + (row + 1)
                    + " gets "
                    + before.get(row)
                    + ", and "
                    + after.get(row)
                    + " "
                    + when)
        .findFirst();
  }

  /** A learner of fewer steps is simply trained again. */
  private Model resumed(Dataset data, Options options) {
    AtomicLong steps = new AtomicLong();
    Listener stopping =
        new Listener() {
          @Override
          public void progress(Progress progress) {
            steps.set(progress.step());
          }

          @Override
          public boolean shouldStop() {
            return steps.get() >= 3;
          }
        };
    try {
      Path folder = Files.createTempDirectory("dkm-check");
      try {
        return bench.fit(data, options.with(Option.CHECKPOINT, folder.toString()), stopping);
      } catch (CancellationException stopped) {
        return bench.resume(folder, data);
      } finally {
        if (Files.exists(folder)) {
          MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<List<Double>> answers(Model model, Dataset data) {
    Predictions predictions = model.predict(data);
    return IntStream.range(0, data.rows())
        .mapToObj(
            row ->
                model.info().task() == Task.CLASSIFICATION
                    ? Doubles.asList(predictions.probabilities(row))
                    : List.of(predictions.estimate(row).mean(), predictions.estimate(row).sd()))
        .toList();
  }
}
