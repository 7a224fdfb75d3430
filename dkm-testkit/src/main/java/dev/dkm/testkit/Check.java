package dev.dkm.testkit;

import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Scores;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.core.probe.Workbench;
import dev.dkm.network.probe.Rig;
import java.util.Optional;
import java.util.function.Supplier;

/** One part of a contract. */
@FunctionalInterface
interface Check {
  /** What is wrong, if anything. */
  Optional<String> problem();

  static Optional<String> unless(boolean fine, Supplier<String> problem) {
    return fine ? Optional.empty() : Optional.of(problem.get());
  }

  static boolean close(double a, double b, double tolerance) {
    return Math.abs(a - b) <= tolerance * (1 + Math.abs(a));
  }

  /** Trains briefly, saves and loads, and compares the two models' scores. */
  static Optional<String> survivesSaving(Workbench bench, Options options, double[] y) {
    Matrix drawn = Rig.random(y.length, 2, 5);
    Matrix x = Matrix.of(y.length, 2, (i, j) -> Math.abs(drawn.get(i, j)));
    Table table = Table.of(x.toRows(), y);
    return survivesSaving(
        bench, options.with(Option.PRESET, "exact-gp").with(Option.STEPS, 5), table);
  }

  static Optional<String> survivesSaving(Workbench bench, Options options, Dataset table) {
    Model model = bench.fit(table, options.with(Option.FOLDS, 1));
    Scores before = model.evaluate(table);
    Scores after = bench.reloaded(model).evaluate(table);
    return unless(
        before.equals(after),
        () ->
            "it scores "
                + before.metrics()
                + " before saving and "
                + after.metrics()
                + " after; keep no state outside Parameters");
  }
}
