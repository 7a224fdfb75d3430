package dev.dkm.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.api.Model;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.core.Dkm;
import dev.dkm.samples.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
