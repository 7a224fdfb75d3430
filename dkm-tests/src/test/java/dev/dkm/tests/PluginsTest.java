package dev.dkm.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.api.spi.Kernel;
import dev.dkm.api.spi.Plugin;
import dev.dkm.core.Dkm;
import dev.dkm.core.Extension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plugins in jars of their own. */
class PluginsTest {
  @TempDir Path folder;

  @Test
  void twoPluginsKeepTheirOwnVersionsOfALibraryAndSeeOnlyTheApi() throws IOException {
    String offer =
        "e.add(Kernel.class, \"k\" + Library.version(), \"guice: \" +"
            + " getClass().getClassLoader().getResource(\"com/google/inject/Guice.class\"), s ->"
            + " (g, p) -> g.xy());";
    jar("a", 1, 1, offer);
    jar("b", 1, 2, offer);
    assertThat(Dkm.builder().plugin(folder).build().extensions())
        .contains(
            new Extension(Kernel.class, "k1", "guice: null", "a.jar"),
            new Extension(Kernel.class, "k2", "guice: null", "b.jar"));
  }

  @Test
  void faultsNameTheJarAndTheRemedy() throws IOException {
    String offer = "e.add(Kernel.class, \"twin\", \"\", s -> (g, p) -> g.xy());";
    Path first = jar("first", 1, 1, offer);
    Samples.assertRefused(
        () -> Dkm.builder().plugin(first).plugin(jar("second", 1, 1, offer)).build(),
        "first.jar",
        "second.jar",
        "'twin'",
        "remove one");
    Samples.assertRefused(
        () -> Dkm.builder().plugin(jar("future", 99, 1, offer)).build(),
        "future.jar",
        "API version 99",
        "upgrade dkm");
    Samples.assertRefused(
        () ->
            Dkm.builder()
                .plugin(jar("angry", 1, 1, "throw new IllegalStateException(\"no licence\");"))
                .build(),
        "angry.jar",
        "no licence",
        "rebuild");
  }

  @Test
  void theExamplePluginTrainsFromTheCommandLineAndSurvivesSaving() throws Exception {
    Path jar = Path.of("../dkm-examples/example-plugin/target/classes").toAbsolutePath();
    Path plugin = folder.resolve("example.jar");
    tool("jar", "cf", plugin, "-C", jar, ".");
    Path table =
        Files.write(
            folder.resolve("t.csv"),
            IntStream.range(0, 40).mapToObj(i -> i + "," + Math.sin(i / 6.0)).toList());
    Path config =
        Files.writeString(
            folder.resolve("c.json"),
            "{\"stack\": [\"kernel\", \"cosine\", \"gram\", \"kernel(kernel=cauchy)\"],"
                + " \"likelihood\": \"logistic\", \"target\": 2, \"folds\": 1, \"inducing\": 10}");
    Samples.output(
        Samples.java(
            "--add-modules=jdk.incubator.vector",
            "dev.dkm.cli.Main",
            "train",
            table,
            "--config",
            config,
            "--plugin",
            plugin,
            "-o",
            folder.resolve("m")));
    assertThat(
            Dkm.builder()
                .plugin(plugin)
                .build()
                .load(folder.resolve("m"))
                .evaluate(Samples.DKM.read(table))
                .get("rmse"))
        .isLessThan(0.1);
    Samples.assertRefused(() -> Samples.DKM.load(folder.resolve("m")), "'cauchy'", "example.jar");
  }

  private Path jar(String name, int apiVersion, int libraryVersion, String body)
      throws IOException {
    Path classes = folder.resolve(name);
    Files.writeString(
        Files.createDirectories(classes.resolve("META-INF/services"))
            .resolve(Plugin.class.getName()),
        "Outsider");
    Path source =
        Files.writeString(
            classes.resolve("Outsider.java"),
            "import dev.dkm.api.spi.*; public class Outsider implements Plugin { public int"
                + " apiVersion() { return "
                + apiVersion
                + "; } public void register(Extensions e) { "
                + body
                + " } } class Library { static int version() { return "
                + libraryVersion
                + "; } }");
    tool("javac", "-proc:none", "-cp", System.getProperty("java.class.path"), source);
    tool("jar", "cf", folder.resolve(name + ".jar"), "-C", classes, ".");
    return folder.resolve(name + ".jar");
  }

  private static void tool(String name, Object... arguments) {
    assertThat(
            ToolProvider.findFirst(name)
                .orElseThrow()
                .run(
                    System.out,
                    System.err,
                    Stream.of(arguments).map(String::valueOf).toArray(String[]::new)))
        .isZero();
  }
}
