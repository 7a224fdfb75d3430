package dev.dkm.cli;

import dev.dkm.api.InputException;
import dev.dkm.api.spi.Kernel;
import dev.dkm.api.spi.Plugin;
import dev.dkm.core.Dkm;
import dev.dkm.testkit.Contracts;
import dev.dkm.testkit.Finding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
      description = "Writes a Maven project with one working kernel, named after the folder.")
  static final class New extends Action {
    @CommandLine.Parameters(
        paramLabel = "DIR",
        description = "A new or empty folder, named in lower case with hyphens.")
    Path folder;

    @Override
    void run(Dkm dkm, Console console) throws IOException {
      String id = String.valueOf(folder.toAbsolutePath().normalize().getFileName());
      if (!id.matches("[a-z][a-z0-9]*(-[a-z0-9]+)*")) {
        throw new InputException(
            "'%s' cannot be a kernel's id; name the folder in lower case with hyphens, as in"
                + " my-kernel.",
            id);
      }
      if (dkm.extensions().stream()
          .anyMatch(extension -> extension.kind() == Kernel.class && extension.id().equals(id))) {
        throw new InputException(
            "There is already a kernel '%s'; give the folder another name.", id);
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
          Map.of(
              "pom.xml",
              "pom.xml",
              "README.md",
              "README.md",
              "services",
              "src/main/resources/META-INF/services/" + Plugin.class.getName(),
              "Plugin.java",
              "src/main/java/" + pack + "/" + type + ".java",
              "PluginTest.java",
              "src/test/java/" + pack + "/" + type + "Test.java");
      for (Map.Entry<String, String> file : files.entrySet()) {
        Path path = folder.resolve(file.getValue());
        Files.createDirectories(path.resolveSibling("."));
        Files.writeString(
            path,
            Main.resource("scaffold/" + file.getKey() + ".txt")
                .replace("@ID@", id)
                .replace("@PACKAGE@", pack)
                .replace("@CLASS@", type)
                .replace("@VERSION@", Main.version()));
      }
      console.note("Wrote " + folder + ". Its README says how to build, check and train with it.");
    }
  }

  @Command(
      name = "check",
      description = "Tests a plugin's kernels, likelihoods and layers against their contracts.")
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
              ? "The plugin loads, and has no kernel, likelihood or layer to check."
              : "All " + findings.size() + " checks passed.");
    }
  }
}
