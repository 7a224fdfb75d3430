package dev.dkm.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.OptionTopic;
import dev.dkm.api.Options;
import dev.dkm.core.Dkm;
import dev.dkm.data.DemoData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual against the code. */
class ManualTest {
  private static final Dkm DKM = Dkm.create();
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
    assertThat(matches(page, "]\\(([^#):=]+)[#)]"))
        .allSatisfy(link -> assertThat(page.resolveSibling(link)).exists());
  }

  @ParameterizedTest
  @CsvSource({"images.md,true", "command-line.md,false"})
  void configFilesTrain(String page, boolean images, @TempDir Path folder) throws IOException {
    String json = matches(ROOT.resolve("docs").resolve(page), "(?s)```json(.*?)```").get(0);
    Options options =
        DKM.readOptions(Files.writeString(folder.resolve(page), json)).with(Option.STEPS, 2);
    Model model = DKM.fit(images ? Digits.first(40) : DemoData.concrete(), options);
    assertThat(model.info().layers()).containsAll(options.get(Option.STACK).orElseThrow());
  }

  @Test
  void theTableOfOptionsIsTheirDeclarations() throws IOException {
    StringBuilder table =
        new StringBuilder("| Flag | Config key | Topic | Meaning |\n|---|---|---|---|\n");
    for (Option<?> option :
        DKM.options().stream().sorted(Comparator.comparing(Option::topic)).toList()) {
      table.append(
          String.join(
              " | ",
              option.topic() == OptionTopic.CONFIG
                  ? "|"
                  : "| `" + (option + " " + option.label().replace("|", "\\|")).strip() + "`",
              "`" + option.name() + "`",
              option.topic().name().toLowerCase(Locale.ROOT),
              option.help().replace("*", "\\*") + " |\n"));
    }
    Files.writeString(Path.of("target/options.md"), table);
    assertThat(Files.readString(ROOT.resolve("docs/options.md")))
        .as("End the page with dkm-tests/target/options.md")
        .endsWith(table.toString());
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
