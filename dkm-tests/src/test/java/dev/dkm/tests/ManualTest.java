package dev.dkm.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.core.internal.io.Json;
import dev.dkm.data.DemoData;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual against the code. */
class ManualTest {
  private static final Path ROOT = Path.of("..");

  /** Every example's source, without white space. */
  private static final StringBuilder EXAMPLES = new StringBuilder();

  @BeforeAll
  static void readExamples() throws IOException {
    for (String module : List.of("dkm-examples", "dkm-spark/src")) {
      for (Path source : files(module, ".java")) {
        EXAMPLES.append(Files.readString(source).replaceAll("\\s", ""));
      }
    }
  }

  static Stream<Path> pages() throws IOException {
    return Stream.concat(Stream.of(ROOT.resolve("README.md")), files("docs", ".md").stream());
  }

  @ParameterizedTest
  @MethodSource("pages")
  void linksResolveAndJavaComesFromTheExamples(Path page) throws IOException {
    assertThat(matches(page, "(?s)```java(.*?)```"))
        .allMatch(code -> EXAMPLES.indexOf(code.replaceAll("\\s", "")) >= 0);
    assertThat(matches(page, "]\\(([^#):]+)[#)]"))
        .allSatisfy(link -> assertThat(page.resolveSibling(link)).exists());
  }

  @ParameterizedTest
  @CsvSource({"images.md,true", "command-line.md,false"})
  void configFilesTrain(String page, boolean images) throws IOException {
    String json = matches(ROOT.resolve("docs").resolve(page), "(?s)```json(.*?)```").get(0);
    Options options =
        Json.options(json.getBytes(StandardCharsets.UTF_8), page).with(Option.STEPS, 2);
    Model model = Samples.DKM.fit(images ? Samples.digits(40) : DemoData.concrete(), options);
    assertThat(model.info().layers()).containsAll(options.get(Option.STACK).orElseThrow());
  }

  private static List<String> matches(Path page, String pattern) throws IOException {
    return Pattern.compile(pattern)
        .matcher(Files.readString(page))
        .results()
        .map(match -> match.group(1))
        .toList();
  }

  private static List<Path> files(String folder, String suffix) throws IOException {
    try (Stream<Path> all = Files.walk(ROOT.resolve(folder))) {
      return all.filter(path -> path.toString().endsWith(suffix)).toList();
    }
  }
}
