package dev.dkm.boundaries;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.dkm.api.Option;
import dev.dkm.api.data.Images;
import dev.dkm.api.spi.Optimiser;
import dev.dkm.api.spi.input.TableRule;
import dev.dkm.core.Dkm;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The map of docs/architecture.md, checked on every module's classes. */
class BoundariesTest {
  private static final JavaClasses ALL =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPaths(
              modules()
                  .map(module -> module.resolve("target/classes"))
                  .filter(Files::exists)
                  .toList());

  @Test
  void everyModuleIsChecked() {
    assertThat(modules().filter(module -> Files.exists(module.resolve("src/main/java"))))
        .hasSizeGreaterThan(10)
        .allSatisfy(module -> assertThat(module.resolve("target/classes/dev/dkm")).exists());
  }

  /** The API's released signatures tie its own packages together, so it counts as one. */
  @Test
  void packagesFormNoCycle() {
    slices()
        .matching("dev.dkm.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(resideInAPackage("dev.dkm.api.."), resideInAPackage("dev.dkm.api.."))
        .check(ALL);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          api.internal     | api engine network files core
          engine.internal  | engine
          engine           | engine network core spark.internal benchmarks
          network          | network core spark.internal testkit benchmarks
          network.probe    | network.probe core.probe testkit benchmarks
          kernels          | kernels
          tables           | tables
          advice           | advice cli benchmarks
          strings          | strings formats
          series.internal  | series
          molecules        | molecules
          graph            | graph examples.programs
          core.internal    | core spark.internal
          files            | files core cli spark.internal
          core.probe       | core.probe testkit benchmarks
          core             | core cli testkit spark benchmarks examples.programs examples.service
          """)
  void aPackageIsUsedOnlyByThoseItServes(String used, String users) {
    noClasses()
        .that()
        .resideOutsideOfPackages(packages(users))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(packages(used))
        .check(ALL);
  }

  @Test
  void theEngineKnowsNothingOfKernelsDataSetsOrFiles() {
    noClasses()
        .that()
        .resideInAPackage("dev.dkm.engine..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("dev.dkm.api.spi..", "dev.dkm.api.data..", "java.nio.file..")
        .check(ALL);
  }

  @Test
  void theHostNamesNoLearnerRecipeLikelihoodOrKindOfInput() throws IOException {
    Set<String> ids =
        Dkm.create().extensions().stream()
            .filter(
                extension ->
                    extension.kind() != Optimiser.class && extension.kind() != TableRule.class)
            .map(extension -> '"' + extension.id() + '"')
            .collect(Collectors.toSet());
    assertThat(ids)
        .contains("\"full-rank\"", "\"sparse\"", "\"gaussian\"", "\"category\"", "\"images\"");
    assertThat(hostSources())
        .hasSizeGreaterThan(50)
        .allSatisfy(
            path -> assertThat(Files.readString(path)).as(path.toString()).doesNotContain(ids));
    noClasses()
        .that()
        .resideInAPackage("dev.dkm.core..")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Images.class)
        .orShould()
        .accessField(Option.class, "PRECOMPUTED")
        .orShould()
        .accessField(Option.class, "MIRROR")
        .check(ALL);
  }

  @Test
  void theHostStaysSmallAndEachOfItsPackagesHasTests() throws IOException {
    long lines = 0;
    for (Path source : hostSources().toList()) {
      lines += Files.readAllLines(source).size();
      assertThat(Path.of(source.getParent().toString().replace("main", "test")))
          .isDirectoryContaining("glob:**Test.java");
    }
    assertThat(lines).as("A new capability is a plugin").isLessThanOrEqualTo(12_000);
  }

  private static Stream<Path> hostSources() {
    return FileUtils.listFiles(new File("../dkm-core/src/main/java"), new String[] {"java"}, true)
        .stream()
        .map(File::toPath);
  }

  @Test
  void vectorCodeStaysInOnePackage() {
    noClasses()
        .that()
        .resideOutsideOfPackages(packages("engine.internal.compute benchmarks"))
        .should()
        .dependOnClassesThat()
        .resideInAPackage("jdk.incubator.vector")
        .check(ALL);
  }

  private static String[] packages(String names) {
    return Stream.of(names.split(" ")).map(name -> "dev.dkm." + name + "..").toArray(String[]::new);
  }

  private static Stream<Path> modules() {
    return Stream.of("..", "../plugins", "../dkm-examples")
        .flatMap(folder -> Stream.of(new File(folder).listFiles()))
        .map(File::toPath)
        .filter(path -> Files.exists(path.resolve("pom.xml")));
  }
}
