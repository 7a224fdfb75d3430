package dev.dkm.cli;

import dev.dkm.api.InputException;
import dev.dkm.api.spi.ColumnKernel;
import dev.dkm.api.spi.Kernel;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.Plugin;
import dev.dkm.api.spi.learner.Learner;
import dev.dkm.core.Dkm;
import dev.dkm.testkit.Contracts;
import dev.dkm.testkit.Finding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
    name = "plugin",
    description = "Starts and tests plugins.",
    subcommands = {PluginCommands.New.class, PluginCommands.Verify.class})
final class PluginCommands {
  @Command(
      name = "new",
      description = "Writes a Maven project with one working extension, named after the folder.")
  static final class New extends Action {
    @CommandLine.Parameters(
        paramLabel = "DIR",
        description = "A new or empty folder, named in lower case with hyphens.")
    Path folder;

    @CommandLine.Option(
        names = "--kind",
        paramLabel = "KIND",
        description =
            "kernel (the default), column-kernel, string-kernel, likelihood, layer or learner.")
    String kind = "kernel";

    /** What a kind is, and the flags that train with one. */
    private record Kind(List<Class<?>> types, String use) {}

    private static final Map<String, Kind> KINDS =
        Map.of(
            "kernel",
            new Kind(List.of(Kernel.class, ColumnKernel.class), "--kernel @ID@"),
            "column-kernel",
            new Kind(List.of(Kernel.class, ColumnKernel.class), "--kernel '@ID@[x]'"),
            "string-kernel",
            new Kind(List.of(Kernel.class, ColumnKernel.class), "--kernel '@ID@[text]'"),
            "learner",
            new Kind(List.of(Learner.class), "--learners @ID@,full-rank"),
            "likelihood",
            new Kind(List.of(Likelihood.class), "--likelihood @ID@"),
            "layer",
            new Kind(List.of(Layer.class), "--config stack.json"));

    @Override
    void run(Dkm dkm, Console console) throws IOException {
      Kind chosen = KINDS.get(kind);
      if (chosen == null) {
        throw new InputException(
            "There is no kind '%s'; give --kind kernel, column-kernel, string-kernel, likelihood,"
                + " layer or learner.",
            kind);
      }
      String id = String.valueOf(folder.toAbsolutePath().normalize().getFileName());
      if (!id.matches("[a-z][a-z0-9]*(-[a-z0-9]+)*")) {
        throw new InputException(
            "'%s' cannot be an id; name the folder in lower case with hyphens, as in"
                + " my-kernel.",
            id);
      }
      if (dkm.extensions().stream()
          .anyMatch(
              extension -> chosen.types.contains(extension.kind()) && extension.id().equals(id))) {
        throw new InputException(
            "There is already a %s '%s'; give the folder another name.", kind, id);
      }
      if (Files.exists(folder)
          && !(Files.isDirectory(folder) && PathUtils.isEmptyDirectory(folder))) {
        throw new InputException("%s already holds something; give a new or empty folder.", folder);
      }
      String type =
          Pattern.compile("(?:^|-)(.)")
                  .matcher(id)
                  .replaceAll(match -> match.group(1).toUpperCase(Locale.ROOT))
              + "Plugin";
      String pack = type.toLowerCase(Locale.ROOT);
      Map<String, String> files =
          new HashMap<>(
              Map.of(
                  "pom.xml",
                  "pom.xml",
                  "README.md",
                  "README.md",
                  "services",
                  "src/main/resources/META-INF/services/" + Plugin.class.getName(),
                  kind + ".java",
                  "src/main/java/" + pack + "/" + type + ".java",
                  "PluginTest.java",
                  "src/test/java/" + pack + "/" + type + "Test.java"));
      if (kind.equals("layer")) {
        files.put("stack.json", "stack.json");
      }
      for (Map.Entry<String, String> file : files.entrySet()) {
        Path path = folder.resolve(file.getValue());
        Files.createDirectories(path.resolveSibling("."));
        Files.writeString(
            path,
            Main.resource("scaffold/" + file.getKey() + ".txt")
                .replace("@USE@", chosen.use)
                .replace("@KIND@", kind.replace('-', ' '))
                .replace("@ID@", id)
                .replace("@PACKAGE@", pack)
                .replace("@CLASS@", type)
                .replace("@VERSION@", Main.version()));
      }
      console.note("Wrote " + folder + ". Its README says how to build, check and train with it.");
    }
  }

  @Command(name = "check", description = "Tests a plugin's extensions against their contracts.")
  static final class Verify extends Action {
    @CommandLine.Parameters(paramLabel = "JAR", description = "The plugin.")
    Path jar;

    @Override
    void run(Dkm dkm, Console console) {
      List<Finding> findings = Contracts.check(jar);
      findings.forEach(out()::println);
      out().flush();
      long failed = findings.stream().filter(finding -> finding.problem().isPresent()).count();
      if (failed > 0) {
        throw new InputException(
            "%s failed %d of %d checks; each failure shows a counter-example.",
            jar, failed, findings.size());
      }
      console.note(
          findings.isEmpty()
              ? "The plugin loads, and has no extension to check."
              : "All " + findings.size() + " checks passed.");
    }
  }
}
