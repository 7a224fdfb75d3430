package dev.dkm.testkit;

import dev.dkm.api.Explanation;
import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Augmentation;
import dev.dkm.api.spi.DataReader;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.InducingSelector;
import dev.dkm.api.spi.Recipe;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.probe.Workbench;
import dev.dkm.network.probe.Rig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The contracts of the extensions that handle data, and build no formula. */
record DataChecks(Workbench bench, Spec spec) {

  private static final Shape IMAGE = TrialData.IMAGE;

  private static final int ROWS = TrialData.ROWS;

  Map<String, Check> selector() {
    return Map.of(
        "distinct points, repeatably",
        () -> {
          Supplier<Matrix> select =
              () ->
                  bench
                      .create(InducingSelector.class, spec)
                      .select(Rig.random(ROWS, 2, 1), 5, new Random(1));
          Matrix z = select.get();
          long distinct =
              IntStream.range(0, z.rows())
                  .mapToObj(row -> Matrix.of(z.row(row)))
                  .distinct()
                  .count();
          return Check.unless(
                  z.rows() == 5 && z.columns() == 2 && distinct == 5 && isFinite(z.toArray()),
                  () -> "asked for 5 distinct points in 2 dimensions, it gives " + z)
              .or(() -> repeats(z, select.get()));
        });
  }

  Map<String, Check> augmentation() {
    return Map.of(
        "a whole copy, repeatably",
        () ->
            IntStream.range(0, 16)
                .mapToObj(
                    seed -> {
                      Matrix image = Matrix.of(1, IMAGE.size(), (i, j) -> j % 17 / 16.0);
                      double[] source = image.toArray();
                      Supplier<Matrix> augment =
                          () -> {
                            double[] target = Matrix.filled(1, IMAGE.size(), Double.NaN).toArray();
                            bench
                                .create(Augmentation.class, spec)
                                .apply(IMAGE, source, target, new Random(seed));
                            return Matrix.of(target);
                          };
                      Matrix copy = augment.get();
                      return Check.unless(
                              image.equals(Matrix.of(source)), () -> "it changes the source image")
                          .or(
                              () ->
                                  Check.unless(
                                      isFinite(copy.toArray()),
                                      () ->
                                          "it leaves pixels of an 8x8 colour image unwritten or not"
                                              + " finite"))
                          .or(() -> repeats(copy, augment.get()));
                    })
                .flatMap(Optional::stream)
                .findFirst());
  }

  Map<String, Check> reader() {
    return Map.of(
        "foreign files",
        () -> {
          try {
            Path folder = Files.createTempDirectory("dkm-check");
            Path empty = Files.createFile(folder.resolve("empty." + spec.id()));
            Path noise =
                Files.write(
                    folder.resolve("noise." + spec.id()),
                    new byte[] {-1, 0, 7, 10, -128, 44, 0, 0});
            try {
              Stream.of(folder, empty, noise).forEach(this::offer);
            } finally {
              for (Path path : List.of(empty, noise, folder)) {
                Files.delete(path);
              }
            }
            return Optional.empty();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  /** A reader may pass over a path or refuse it, and must not fail in any other way. */
  private boolean offer(Path path) {
    DataReader reader = bench.create(DataReader.class, spec);
    try {
      return reader.suitability(path) > 0
          && reader.read(path, Options.DEFAULTS, Listener.SILENT).rows() > 0;
    } catch (IOException | InputException refused) {
      return false;
    }
  }

  Map<String, Check> adviser() {
    return Map.of(
        "effects that add up, and suggestions among the candidates",
        () -> {
          Table table = TrialData.numbers();
          Model model =
              bench.fit(
                  table,
                  Options.target("y")
                      .with(Option.MODEL, "gp")
                      .with(Option.STEPS, 5)
                      .with(Option.FOLDS, 1));
          Explanation why = model.explain(table.select(0)).get(0);
          double sum = why.baselines().get(0, 0) + Arrays.stream(why.effects().row(0)).sum();
          double mean = model.predict(table).estimate(0).mean();
          int suggested =
              model
                  .suggest(
                      table, Options.DEFAULTS.with(Option.MAXIMISE, true).with(Option.COUNT, 2))
                  .rows()
                  .rows();
          return Check.unless(
                  Check.close(sum, mean, 1e-6),
                  () ->
                      "a baseline and its effects add up to "
                          + sum
                          + " for a prediction of "
                          + mean)
              .or(
                  () ->
                      Check.unless(
                          suggested == 2, () -> "asked for 2 rows, it suggests " + suggested));
        });
  }

  Map<String, Check> recipe() {
    return Map.of(
        "plans that train, save and load",
        () -> {
          return trains(
                  TrialData.numbers(),
                  new DataSummary(ROWS, Shape.row(2), false, Task.REGRESSION, 1, true))
              .orElseGet(
                  () ->
                      trains(
                              TrialData.images(),
                              new DataSummary(ROWS, IMAGE, true, Task.CLASSIFICATION, 2, false))
                          .orElse(Optional::empty))
              .problem();
        });
  }

  /** None if the recipe does not take the data. */
  private Optional<Check> trains(Dataset data, DataSummary summary) {
    Options options = Options.DEFAULTS.with(Option.PRESET, spec.id()).with(Option.STEPS, 2);
    Supplier<Recipe> recipe = () -> bench.create(Recipe.class, spec);
    return recipe.get().suitability(summary, options) <= 0
        ? Optional.empty()
        : Optional.of(
            () ->
                repeats(recipe.get().plan(summary, options), recipe.get().plan(summary, options))
                    .or(() -> Check.survivesSaving(bench, options, data)));
  }

  private static Optional<String> repeats(Object first, Object second) {
    return Check.unless(
        first.equals(second),
        () ->
            "the same call gives "
                + first
                + " and then "
                + second
                + "; use no randomness or state but what it is given");
  }

  private static boolean isFinite(double[] values) {
    return Arrays.stream(values).allMatch(Double::isFinite);
  }
}
