package dev.dkm.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.spi.Spec;
import dev.dkm.conv.ConvPlugin;
import dev.dkm.core.Dkm;
import dev.dkm.samples.Samples;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Files from every format version still open, and predict as they did. Never regenerate a version's
 * fixtures.
 */
class OldFilesTest {
  private static final Dkm DKM = Dkm.create();
  private static final Path FIXTURES = Path.of("src/test/resources/fixtures");
  private static final int ROWS = 5;

  /** Each folder was written by the code that brought its format. */
  private static final List<String> RELEASED = List.of("v1", "v2", "v2-choice", "v3");

  /** What the other image fixtures lack: ZCA, a skip connection and a projection. */
  private static final Options RESIDUAL =
      Samples.TINY_CONV
          .with(Option.INPUT, Spec.of("patch-input").with("inducing", 4).with("zca", true))
          .with(
              Option.STACK,
              List.of(
                  Spec.of("skip")
                      .with(
                          "branch",
                          Samples.specs(
                              "kernel(kernel=arccos,nugget=0.001)",
                              "conv(inducing=4,stride=2)",
                              "gram(nu=0.01)"))
                      .with(
                          "shortcut",
                          Samples.specs("conv(inducing=4,size=1,stride=2)", "normalise")),
                  Spec.of("mean-pool"),
                  Spec.of("kernel").with("nugget", 0.001)));

  /** Writes the fixtures of a new format version. */
  public static void main(String[] args) throws IOException {
    Path folder = Files.createDirectory(FIXTURES.resolve("v" + version()));
    Options table = Samples.QUICK.with(Option.TARGET, List.of("y"));
    Options exact = table.without(Option.INDUCING);
    Map<String, Options> kinds =
        Map.of(
            "gp",
            exact.with(Option.MODEL, "gp"),
            "deep-kernel",
            table.with(Option.MODEL, "deep-kernel"),
            "exact",
            // A smooth kernel leaves its matrices so near singular that processors differ in the
            // sixth digit.
            exact.with(Option.MODEL, "exact").with(Option.KERNEL, Spec.of("matern12")),
            "sparse",
            table.with(Option.FOLDS, 2),
            "student-t",
            table.with(Option.LIKELIHOOD, Spec.of("student-t")),
            "classes",
            table.with(Option.TARGET, List.of("sort")).with(Option.FOLDS, 2),
            "conv",
            Samples.TINY_CONV,
            "compact",
            Samples.TINY_CONV.with(
                Option.STACK,
                Samples.specs(
                    "kernel(kernel=normalised-gaussian)",
                    "conv(centring=0.5)",
                    "gram(standardise=true)",
                    "nystrom-pool",
                    "normalise")),
            "residual",
            RESIDUAL);
    Options plain = Options.target("y").with(Option.STEPS, 10);
    Options pooled = Options.DEFAULTS.with(Option.STEPS, 8).with(ConvPlugin.WIDTHS, List.of(4, 6));
    Map<String, Options> all = new TreeMap<>(kinds);
    all.put("blend", plain.with(Option.NOISE, "learned"));
    all.put("blend-classes", plain.with(Option.TARGET, List.of("sort")).with(Option.BALANCE, true));
    all.put("columns", plain.with(Option.KERNEL, Samples.spec("rbf[*]*periodic[*]+linear[*]")));
    all.put("varying", table.with(Option.NOISE, "learned"));
    all.put("pooled", pooled.with(Option.FOLDS, 1));
    all.put("refitted", pooled.with(ConvPlugin.REFIT, true));
    all.put("series", Options.target("y").with(Option.TIME_COLUMN, "month"));
    // Each learner alone, since a blend may drop it.
    Options once = plain.with(Option.FOLDS, 1);
    all.put("full-rank", once.with(Option.MODEL, "full-rank"));
    all.put("trees", once.with(Option.MODEL, "boosting"));
    all.put(
        "signal",
        once.with(Option.MODEL, "signal")
            .with(ConvPlugin.SIGNAL, List.of("nm*"))
            .with(ConvPlugin.WIDTHS, List.of(4, 4)));
    all.put("text", plain.with(Option.LEARNERS, List.of("full-rank")).with(Option.FOLDS, 2));
    all.put("molecules", once.with(Option.MODEL, "full-rank"));
    all.put("text-linear", once.with(Option.MODEL, "linear"));
    Stream.of("graph", "graph-gp", "neighbours")
        .forEach(
            model ->
                all.put(
                    "linked-" + model, once.with(Option.MODEL, model).with(Option.INDUCING, 8)));
    Map<String, List<List<Double>>> expected = new TreeMap<>();
    all.forEach(
        (kind, options) -> {
          Model model = DKM.fit(data(kind), options);
          model.save(folder.resolve(kind + ".dkm"));
          expected.put(kind, answers(model, kind));
        });
    Map.of(
            "blend-checkpoint",
            plain.with(Option.STEPS, 40),
            "checkpoint",
            table,
            "image-checkpoint",
            RESIDUAL.with(Option.STEPS, 32),
            "linked-checkpoint",
            once.with(Option.MODEL, "graph").with(Option.INDUCING, 8).with(Option.STEPS, 32))
        .forEach(
            (kind, options) -> {
              ResumingTest.interrupt(
                  data(kind), options.with(Option.CHECKPOINT, folder.resolve(kind).toString()), 30);
              expected.put(kind, answers(DKM.fit(data(kind), options), kind));
            });
    new ObjectMapper().writeValue(folder.resolve("expected.json").toFile(), expected);
  }

  @TestFactory
  Stream<DynamicTest> everyFixturePredictsAsItDid(@TempDir Path scratch) throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    for (String version : RELEASED) {
      Path folder = FIXTURES.resolve(version);
      new ObjectMapper()
          .readTree(folder.resolve("expected.json").toFile())
          .properties()
          .forEach(
              fixture ->
                  tests.add(
                      DynamicTest.dynamicTest(
                          folder + " " + fixture.getKey(),
                          () -> {
                            String kind = fixture.getKey();
                            Model model = open(folder, kind, scratch);
                            double[] expected =
                                Stream.of(
                                        new ObjectMapper()
                                            .convertValue(fixture.getValue(), double[][].class))
                                    .flatMapToDouble(DoubleStream::of)
                                    .toArray();
                            // Rounding varies with the vector width, and images run in float32, as
                            // graphs train.
                            Samples.assertClose(
                                answers(model, kind).stream()
                                    .flatMap(List::stream)
                                    .mapToDouble(value -> value)
                                    .toArray(),
                                expected,
                                takesImages(kind) || kind.equals("linked-checkpoint") ? 1e-4 : 1e-6,
                                kind);
                            assertThat(
                                    answers(
                                        DKM.load(new ByteArrayInputStream(Samples.bytes(model))),
                                        kind))
                                .as("saved again")
                                .isEqualTo(answers(model, kind));
                          })));
    }
    return tests.stream();
  }

  private static int version() {
    return ByteBuffer.wrap(Samples.bytes(DKM.load(FIXTURES.resolve("v1/gp.dkm")))).getInt(8);
  }

  private static Model open(Path folder, String kind, Path scratch) throws IOException {
    if (!kind.endsWith("checkpoint")) {
      return DKM.load(folder.resolve(kind + ".dkm"));
    }
    // Resuming writes to the folder.
    Path copy = Files.createTempDirectory(scratch, kind);
    FileUtils.copyDirectory(folder.resolve(kind).toFile(), copy.toFile());
    return DKM.resume(copy, data(kind), Listener.SILENT);
  }

  private static List<List<Double>> answers(Model model, String kind) {
    return Samples.answers(model, data(kind)).subList(0, ROWS);
  }

  private static boolean takesImages(String kind) {
    return List.of("conv", "compact", "residual", "pooled", "refitted", "image-checkpoint")
        .contains(kind);
  }

  private static Dataset data(String kind) {
    return takesImages(kind)
        ? Digits.first(60)
        : FixtureData.of(kind).orElseGet(() -> DKM.read(FIXTURES.resolve("table.csv")).table());
  }
}
