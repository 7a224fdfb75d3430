package dev.dkm.testkit;

import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.core.internal.engine.Workers;
import dev.dkm.core.internal.io.Container;
import dev.dkm.core.internal.model.Header;
import dev.dkm.core.internal.model.TrainedModel;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.train.Fit;
import dev.dkm.testkit.internal.Rig;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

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
  static Optional<String> survivesSaving(Registry registry, Options options, double[] y) {
    Matrix x = Rig.random(y.length, 2, 5);
    Table table =
        Table.of(IntStream.range(0, y.length).mapToObj(x::row).toArray(double[][]::new), y);
    Model model =
        new Fit(
                registry,
                Workers.SERIAL,
                table,
                options.with(Option.PRESET, "exact-gp").with(Option.FOLDS, 1).with(Option.STEPS, 5),
                Listener.SILENT)
            .start("");
    try {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      model.write(bytes);
      Model loaded =
          TrainedModel.of(
              Container.read(
                  new ByteArrayInputStream(bytes.toByteArray()),
                  "The model",
                  Container.Kind.MODEL,
                  Header.class),
              "The model",
              registry,
              Workers.SERIAL);
      return unless(
          model.evaluate(table).equals(loaded.evaluate(table)),
          () ->
              "it scores "
                  + model.evaluate(table).metrics()
                  + " before saving and "
                  + loaded.evaluate(table).metrics()
                  + " after; keep no state outside Parameters");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
