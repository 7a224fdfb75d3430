package dev.dkm.core.internal.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.api.spi.Kernel;
import dev.dkm.api.spi.Plugin;
import dev.dkm.core.Dkm;
import dev.dkm.core.Extension;
import dev.dkm.samples.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plugins in jars of their own. */
class PluginLoaderTest {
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
        () -> Dkm.builder().plugin(first).plugin(jar("second", 1, 2, offer)).build(),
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
    Samples.tool("javac", "-proc:none", "-cp", System.getProperty("java.class.path"), source);
    Samples.tool("jar", "cf", folder.resolve(name + ".jar"), "-C", classes, ".");
    return folder.resolve(name + ".jar");
  }
}
