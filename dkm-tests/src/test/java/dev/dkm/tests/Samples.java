package dev.dkm.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.Task;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.internal.Values;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.Plugin;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.Dkm;
import dev.dkm.core.internal.compute.Computes;
import dev.dkm.core.internal.engine.Backend;
import dev.dkm.core.internal.engine.Feed;
import dev.dkm.core.internal.engine.Workers;
import dev.dkm.core.internal.linalg.Factoriser;
import dev.dkm.core.internal.network.Weights;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.data.DemoData;
import dev.dkm.testkit.internal.Rig;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert;

/** Small data sets and helpers that the tests share. */
final class Samples {
  static final Dkm DKM = Dkm.create();
  static final Registry REGISTRY = Rig.registry();

  /** A model that trains in a blink. */
  static final Options QUICK =
      Options.DEFAULTS
          .with(Option.MODEL, "sparse")
          .with(Option.INDUCING, 12)
          .with(Option.STEPS, 40)
          .with(Option.FOLDS, 1);

  /** A small image model. */
  static final Options TINY_CONV =
      Options.DEFAULTS
          .with(Option.INPUT, Spec.of("patch-input"))
          .with(Option.STEPS, 20)
          .with(Option.BATCH, 40)
          .with(
              Option.STACK,
              specs(
                  "kernel(kernel=arccos,nugget=0.001)",
                  "conv",
                  "gram(nu=0.01,dataGain=10,stochastic=true)",
                  "normalise",
                  "mean-pool",
                  "kernel(kernel=arccos,nugget=0.001)"));

  private Samples() {}

  /** Collects notes and warnings. */
  static class Notes implements Listener {
    final List<String> all = new ArrayList<>();

    @Override
    public void note(String message) {
      all.add(message);
    }

    @Override
    public void warning(String message) {
      all.add("Warning: " + message);
    }

    String text() {
      return String.join("\n", all);
    }
  }

  static List<Spec> specs(String... texts) {
    return Stream.of(texts).map(Values::spec).toList();
  }

  static double[][] inputs(int rows, int columns, long seed) {
    Matrix x = Rig.random(rows, columns, seed);
    return IntStream.range(0, rows).mapToObj(x::row).toArray(double[][]::new);
  }

  static Table table(double[][] x, ToDoubleFunction<double[]> target) {
    return Table.of(x, Stream.of(x).mapToDouble(target).toArray());
  }

  /** {@code y = sin(2 x1) + x2 / 2} with noise of sd 0.1; x3 is irrelevant. */
  static Table wave(int rows, long seed) {
    Random noise = new Random(-seed);
    return table(
        inputs(rows, 3, seed), x -> Math.sin(2 * x[0]) + x[1] / 2 + 0.1 * noise.nextGaussian());
  }

  /** Two or three classes, by the sector in which (x1, x2) lies. */
  static Table sectors(int rows, int classes, long seed) {
    double[][] x = inputs(rows, 2, seed);
    return Table.of(x)
        .with(
            Column.of(
                "y",
                Stream.of(x)
                    .map(
                        row ->
                            "class "
                                + (int)
                                    ((Math.atan2(row[1], row[0]) / Math.PI + 1) * classes / 2.0001))
                    .toArray(String[]::new)));
  }

  static Dataset digits(int rows) {
    return DemoData.digits().select(IntStream.range(0, rows).toArray());
  }

  /** Every number that a model predicts for each row. */
  static List<List<Double>> answers(Model model, Dataset data) {
    Predictions predictions = model.predict(data);
    return IntStream.range(0, data.rows())
        .mapToObj(
            row ->
                model.info().task() == Task.CLASSIFICATION
                    ? DoubleStream.of(predictions.probabilities(row)).boxed().toList()
                    : List.of(
                        predictions.estimate(row).mean(),
                        predictions.estimate(row).sd(),
                        predictions.estimate(row).modelSd()))
        .toList();
  }

  static Matrix value(Expr constant) {
    return new Weights(Map.of(), null)
        .evaluate(
            List.of(constant),
            Feed.EMPTY,
            new Backend(Computes.float64(), 1, Workers.SERIAL, Factoriser.plain()))
        .get(0);
  }

  static byte[] bytes(Model model) {
    try {
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      model.write(out);
      return out.toByteArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Plugin plugin(Consumer<Extensions> offers) {
    return new Plugin() {
      @Override
      public int apiVersion() {
        return API_VERSION;
      }

      @Override
      public void register(Extensions extensions) {
        offers.accept(extensions);
      }
    };
  }

  /** A new JVM on this class path. */
  static ProcessBuilder java(Object... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path")));
    Stream.of(arguments).map(String::valueOf).forEach(command::add);
    return new ProcessBuilder(command).redirectErrorStream(true);
  }

  static String output(ProcessBuilder builder) throws IOException, InterruptedException {
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  static void assertClose(double[] actual, double[] expected, double tolerance, String what) {
    assertThat(actual).as(what).hasSameSizeAs(expected);
    for (int i = 0; i < actual.length; i++) {
      assertThat(actual[i])
          .as("%s, entry %d", what, i)
          .isFinite()
          .isCloseTo(expected[i], within(tolerance * Math.max(1, Math.abs(expected[i]))));
    }
  }

  static void assertRefused(ThrowableAssert.ThrowingCallable call, String... words) {
    assertThatThrownBy(call).isInstanceOf(InputException.class).hasMessageContainingAll(words);
  }
}
