package dev.dkm.tests;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.internal.io.Container;
import java.io.IOException;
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
  private static final Path FIXTURES = Path.of("src/test/resources/fixtures");
  private static final int ROWS = 5;

  /** Writes the fixtures of a new format version. */
  public static void main(String[] args) throws IOException {
    Path folder = Files.createDirectory(FIXTURES.resolve("v" + Container.VERSION));
    Options table = Samples.QUICK.with(Option.TARGET, List.of("y"));
    Options exact = table.without(Option.INDUCING);
    Map<String, Options> kinds =
        Map.of(
            "gp",
            exact.with(Option.MODEL, "gp"),
            "deep-kernel",
            table.with(Option.MODEL, "deep-kernel"),
            "exact",
            exact.with(Option.MODEL, "exact"),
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
                    "normalise")));
    Map<String, List<List<Double>>> expected = new TreeMap<>();
    kinds.forEach(
        (kind, options) -> {
          Model model = Samples.DKM.fit(data(kind), options);
          model.save(folder.resolve(kind + ".dkm"));
          expected.put(kind, answers(model, kind));
        });
    FilesTest.interrupt(
        data(""), table.with(Option.CHECKPOINT, folder.resolve("checkpoint").toString()), 30);
    expected.put("checkpoint", answers(Samples.DKM.fit(data(""), table), ""));
    new ObjectMapper().writeValue(folder.resolve("expected.json").toFile(), expected);
  }

  @TestFactory
  Stream<DynamicTest> everyFixturePredictsAsItDid(@TempDir Path scratch) throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    for (int version = 1; version <= Container.VERSION; version++) {
      Path folder = FIXTURES.resolve("v" + version);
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
                            if (kind.equals("checkpoint")) {
                              FileUtils.copyDirectory(
                                  folder.resolve(kind).toFile(), scratch.toFile());
                            }
                            Model model =
                                kind.equals("checkpoint")
                                    ? Samples.DKM.resume(scratch, data(kind), Listener.SILENT)
                                    : Samples.DKM.load(folder.resolve(kind + ".dkm"));
                            double[] expected =
                                Stream.of(
                                        new ObjectMapper()
                                            .convertValue(fixture.getValue(), double[][].class))
                                    .flatMapToDouble(DoubleStream::of)
                                    .toArray();
                            // Rounding varies with the vector width, and images run in float32.
                            Samples.assertClose(
                                answers(model, kind).stream()
                                    .flatMap(List::stream)
                                    .mapToDouble(value -> value)
                                    .toArray(),
                                expected,
                                takesImages(kind) ? 1e-4 : 1e-6,
                                kind);
                          })));
    }
    return tests.stream();
  }

  private static List<List<Double>> answers(Model model, String kind) {
    return Samples.answers(model, data(kind)).subList(0, ROWS);
  }

  private static boolean takesImages(String kind) {
    return kind.equals("conv") || kind.equals("compact");
  }

  private static Dataset data(String kind) {
    return takesImages(kind) ? Samples.digits(60) : Samples.DKM.read(FIXTURES.resolve("table.csv"));
  }
}
