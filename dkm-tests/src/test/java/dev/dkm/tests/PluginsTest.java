package dev.dkm.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Scores;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.DataReader;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.Kernel;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.Recipe;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.Stage;
import dev.dkm.core.Dkm;
import dev.dkm.samples.Samples;
import dev.dkm.testkit.Contracts;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The example plugin, as a jar of its own. */
class PluginsTest {
  private static final Dkm DKM = Dkm.create();
  @TempDir Path folder;

  @Test
  void theExamplePluginTrainsFromTheCommandLineAndSurvivesSaving() throws Exception {
    Path plugin = exampleJar();
    Path table =
        Files.write(
            folder.resolve("t.csv"),
            IntStream.range(0, 40).mapToObj(i -> i + "," + Math.sin(i / 6.0)).toList());
    Path config =
        Files.writeString(
            folder.resolve("c.json"),
            "{\"stack\": [\"kernel\", \"cosine\", \"gram\", \"kernel(kernel=cauchy)\"],"
                + " \"likelihood\": \"logistic\", \"target\": 2, \"folds\": 1, \"inducing\": 10}");
    dkm("train", table, "--config", config, "--plugin", plugin, "-o", folder.resolve("m"));
    assertThat(
            Dkm.builder()
                .plugin(plugin)
                .build()
                .load(folder.resolve("m"))
                .evaluate(DKM.read(table))
                .get("rmse"))
        .isLessThan(0.1);
    Samples.assertRefused(() -> DKM.load(folder.resolve("m")), "'cauchy'", "example.jar");
  }

  @Test
  void theExamplePluginsOptionIsSetEveryWayAndSavedInTheModel() throws Exception {
    Path plugin = exampleJar();
    assertThat(dkm("train", "--help", "--plugin", plugin))
        .containsPattern("--cosine-power=P +Fixes the cosine layer's power");
    assertThat(dkm("predict", "--help", "--plugin", plugin)).doesNotContain("--cosine-power");
    Path table =
        Files.write(
            folder.resolve("t.csv"),
            IntStream.range(0, 40).mapToObj(i -> i + "," + Math.sin(i / 6.0)).toList());
    String common =
        "\"stack\": [\"kernel\", \"cosine\", \"kernel\"], \"target\": 2, \"folds\": 1, \"steps\":"
            + " 5, \"inducing\": 10}";
    Path plain = Files.writeString(folder.resolve("plain.json"), "{" + common);
    dkm(
        "train",
        table,
        "--cosine-power",
        0.25,
        "--config",
        plain,
        "--plugin",
        plugin,
        "-o",
        folder.resolve("m"));

    Dkm dkm = Dkm.builder().plugin(plugin).build();
    Dataset data = dkm.read(table);
    Model configured =
        dkm.fit(
            data,
            dkm.readOptions(
                Files.writeString(folder.resolve("c.json"), "{\"cosinePower\": 0.25, " + common)));
    Options java =
        dkm.readOptions(plain).with(Options.of(Map.of("cosinePower", 0.25), dkm.options()));
    assertThat(Samples.bytes(configured))
        .isEqualTo(Samples.bytes(dkm.fit(data, java)))
        .isEqualTo(Files.readAllBytes(folder.resolve("m")));
    assertThat(Samples.answers(dkm.load(folder.resolve("m")), data))
        .isEqualTo(Samples.answers(configured, data))
        .isNotEqualTo(Samples.answers(dkm.fit(data, dkm.readOptions(plain)), data));
    assertThat(configured.parameters(0)).doesNotContainKey("2.cosine/power");
    Samples.assertRefused(
        () -> Options.of(Map.of("cosinPower", 1), dkm.options()), "try 'cosinePower'");
    Samples.assertRefused(() -> DKM.fit(data, java), "no option 'cosinePower'", "plugin");
  }

  @Test
  void oneJarGivenTwiceLoadsOnce() throws IOException {
    Path plugin = exampleJar();
    assertThat(
            Dkm.builder()
                .plugin(folder)
                .plugin(plugin)
                .plugin(Files.copy(plugin, folder.resolve("copy.jar")))
                .build()
                .extensions())
        .filteredOn(extension -> extension.id().equals("cauchy"))
        .hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "kernel|kernel|mine",
        "column-kernel|kernel|mine[x1]",
        "likelihood|likelihood|mine",
        "layer|stack|mine"
      })
  void eachScaffoldPassesTheCheckTrainsAndReloads(String kind, String option, String value)
      throws Exception {
    Path plugin = scaffold(kind, source -> source);
    assertThat(Contracts.check(plugin))
        .isNotEmpty()
        .allSatisfy(finding -> assertThat(finding.problem()).isEmpty());
    Dkm dkm = Dkm.builder().plugin(plugin).build();
    Table table = Samples.table(Samples.inputs(60, 1, 1), x -> 100 * Math.exp(Math.sin(x[0])));
    Model model =
        dkm.fit(
            table,
            Samples.QUICK
                .with(Option.STEPS, 150)
                .with(
                    Options.of(
                        Map.of(
                            option, option.equals("stack") ? List.of("kernel", value) : value))));
    Scores scores = dkm.load(new ByteArrayInputStream(Samples.bytes(model))).evaluate(table);
    assertThat(scores).isEqualTo(model.evaluate(table));
    assertThat(scores.get("rmse")).isLessThan(30);
  }

  @ParameterizedTest
  @CsvSource({"learner,learners", "string-kernel,kernel"})
  void theLargerScaffoldsPassTheCheckAndBeatGuessing(String kind, String option) throws Exception {
    Path plugin = scaffold(kind, source -> source);
    assertThat(Contracts.check(plugin))
        .isNotEmpty()
        .allSatisfy(finding -> assertThat(finding.problem()).isEmpty());
    Dkm dkm = Dkm.builder().plugin(plugin).build();
    Table table =
        Table.of(
            Column.of(
                "text",
                IntStream.range(0, 60)
                    .mapToObj(
                        i -> List.of("ant", "bee", "cow", "dog", "elk", "fox").get(i % 6).repeat(2))
                    .toArray(String[]::new)),
            Column.of(
                "y", IntStream.range(0, 60).mapToDouble(i -> i % 6 + i % 7 / 20.0).toArray()));
    Model model = dkm.fit(table, Options.target("y").with(Options.of(Map.of(option, "mine"))));
    Scores scores = dkm.load(new ByteArrayInputStream(Samples.bytes(model))).evaluate(table);
    assertThat(scores).isEqualTo(model.evaluate(table));
    assertThat(scores.get("r2")).isGreaterThan(0.8);
  }

  @Test
  void aPluginThatThrowsIsNamed() throws Exception {
    Dkm dkm =
        Dkm.builder()
            .plugin(
                scaffold(
                    "kernel",
                    source ->
                        source.replace(
                            "Expr scale =",
                            "if (gram != null) throw new IllegalStateException(\"boom\"); Expr"
                                + " scale =")))
            .build();
    assertThatThrownBy(
            () ->
                dkm.fit(Samples.wave(20, 1), Options.DEFAULTS.with(Option.KERNEL, Spec.of("mine"))))
        .hasMessageContainingAll("mine.jar", "Kernel 'mine'", "boom");
  }

  @Test
  void recipesAndReadersTakeSettings() throws IOException {
    Dkm dkm =
        Dkm.builder()
            .plugin(
                Samples.plugin(
                    extensions -> {
                      extensions.add(
                          Recipe.class,
                          "mine",
                          "",
                          settings -> new Deep(settings.integer("depth", 1, 1, 9)));
                      extensions.add(
                          DataReader.class,
                          "mine",
                          "",
                          settings -> new Wave(settings.integer("rows", 5, 1, 99)));
                    }))
            .build();
    Dataset data =
        dkm.read(
            Files.createFile(folder.resolve("any")),
            Options.of(Map.of("reader", "mine(rows=12)")),
            Listener.SILENT);
    assertThat(data.rows()).isEqualTo(12);
    assertThat(dkm.fit(data, Options.DEFAULTS.with(Option.PRESET, "mine(depth=3)")).info().layers())
        .hasSize(4);
    Samples.assertRefused(
        () -> dkm.fit(data, Options.DEFAULTS.with(Option.PRESET, "mine(deep=3)")),
        "'deep'",
        "depth");
  }

  private record Deep(int depth) implements Recipe {
    @Override
    public String model() {
      return "mine";
    }

    @Override
    public int suitability(DataSummary data, Options options) {
      return 1;
    }

    @Override
    public Plan plan(DataSummary data, Options options) {
      return new Plan(
          Spec.of("dense-input"),
          Collections.nCopies(depth, Spec.of("kernel")),
          false,
          12,
          1,
          List.of(),
          List.of(Stage.of(options, data.rows(), Spec.of("adam"), 2, 12, 0.01)),
          List.of());
    }
  }

  private record Wave(int rows) implements DataReader {
    @Override
    public int suitability(Path path) {
      return 0;
    }

    @Override
    public Dataset read(Path path, Options options, Listener listener) {
      return Samples.wave(rows, 1);
    }
  }

  /** The jar of a new plugin, compiled on dkm-api alone. */
  private Path scaffold(String kind, UnaryOperator<String> edit) throws Exception {
    Path project = folder.resolve("mine");
    dkm("plugin", "new", project, "--kind", kind);
    Path source = project.resolve("src/main/java/mineplugin/MinePlugin.java");
    Files.writeString(source, edit.apply(Files.readString(source)));
    Path classes = project.resolve("src/main/resources");
    Samples.tool(
        "javac",
        "-cp",
        Path.of(Kernel.class.getProtectionDomain().getCodeSource().getLocation().toURI()),
        "-d",
        classes,
        source);
    Samples.tool("jar", "cf", folder.resolve("mine.jar"), "-C", classes, ".");
    return folder.resolve("mine.jar");
  }

  private Path exampleJar() {
    Path plugin = folder.resolve("example.jar");
    Samples.tool("jar", "cf", plugin, "-C", "../dkm-examples/example-plugin/target/classes", ".");
    return plugin;
  }

  private static String dkm(Object... arguments) throws IOException, InterruptedException {
    return Samples.output(
        Samples.java(
            Stream.concat(
                    Stream.of("--add-modules=jdk.incubator.vector", "dev.dkm.cli.Main"),
                    Stream.of(arguments))
                .toArray()));
  }
}
