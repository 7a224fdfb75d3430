package dev.dkm.samples;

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
import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.Plugin;
import dev.dkm.api.spi.Spec;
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
import java.util.spi.ToolProvider;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert;

/** Small data sets and helpers that the tests share. */
public final class Samples {

  /** A model that trains in a blink. */
  public static final Options QUICK =
      Options.DEFAULTS
          .with(Option.MODEL, "sparse")
          .with(Option.INDUCING, 12)
          .with(Option.STEPS, 40)
          .with(Option.FOLDS, 1);

  /** A small image model. */
  public static final Options TINY_CONV =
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
  public static class Notes implements Listener {
    private final List<String> all = new ArrayList<>();

    @Override
    public void note(String message) {
      all.add(message);
    }

    @Override
    public void warning(String message) {
      all.add("Warning: " + message);
    }

    public String text() {
      return String.join("\n", all);
    }
  }

  public static List<Spec> specs(String... texts) {
    return Stream.of(texts).map(Samples::spec).toList();
  }

  public static Spec spec(String text) {
    return Options.of(Map.of("kernel", text)).get(Option.KERNEL).orElseThrow();
  }

  public static double[][] inputs(int rows, int columns, long seed) {
    Random random = new Random(seed);
    return Stream.generate(
            () ->
                DoubleStream.generate(() -> Math.rint(100 * random.nextGaussian()) / 100)
                    .limit(columns)
                    .toArray())
        .limit(rows)
        .toArray(double[][]::new);
  }

  public static Table table(double[][] x, ToDoubleFunction<double[]> target) {
    return Table.of(x, Stream.of(x).mapToDouble(target).toArray());
  }

  /** {@code y = sin(2 x1) + x2 / 2} with noise of sd 0.1; x3 is irrelevant. */
  public static Table wave(int rows, long seed) {
    Random noise = new Random(-seed);
    return table(
        inputs(rows, 3, seed), x -> Math.sin(2 * x[0]) + x[1] / 2 + 0.1 * noise.nextGaussian());
  }

  /** Two or three classes, by the sector in which (x1, x2) lies. */
  public static Table sectors(int rows, int classes, long seed) {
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

  /** Every number that a model predicts for each row. */
  public static List<List<Double>> answers(Model model, Dataset data) {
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

  public static byte[] bytes(Model model) {
    try {
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      model.write(out);
      return out.toByteArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Plugin plugin(Consumer<Extensions> offers) {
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
  public static ProcessBuilder java(Object... arguments) {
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

  public static String output(ProcessBuilder builder) throws IOException, InterruptedException {
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  public static void assertClose(
      double[] actual, double[] expected, double tolerance, String what) {
    assertThat(actual).as(what).hasSameSizeAs(expected);
    for (int i = 0; i < actual.length; i++) {
      assertThat(actual[i])
          .as("%s, entry %d", what, i)
          .isFinite()
          .isCloseTo(expected[i], within(tolerance * Math.max(1, Math.abs(expected[i]))));
    }
  }

  public static void assertRefused(ThrowableAssert.ThrowingCallable call, String... words) {
    assertThatThrownBy(call).isInstanceOf(InputException.class).hasMessageContainingAll(words);
  }

  /** Runs one of the JDK's tools, which must succeed. */
  public static void tool(String name, Object... arguments) {
    assertThat(
            ToolProvider.findFirst(name)
                .orElseThrow()
                .run(
                    System.out,
                    System.err,
                    Stream.of(arguments).map(String::valueOf).toArray(String[]::new)))
        .isZero();
  }

  /** Stops training at a step. */
  public static Listener stopAt(int step) {
    return new Listener() {
      private long done;

      @Override
      public void progress(Progress progress) {
        done = progress.step();
      }

      @Override
      public boolean shouldStop() {
        return done >= step;
      }
    };
  }
}
