package dev.dkm.tests;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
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
          api.internal     | api engine core
          engine.internal  | engine
          engine           | engine core benchmarks
          core.internal    | core
          core.distributed | core.distributed spark
          core.files       | core cli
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
  void theFormatKnowsNoneOfTheRunningCode() {
    noClasses()
        .that()
        .resideInAPackage("dev.dkm.core.internal.format")
        .should()
        .dependOnClassesThat(
            resideInAPackage("dev.dkm.core.internal..")
                .and(DescribedPredicate.not(resideInAPackage("..format")))
                .or(resideInAPackage("dev.dkm.engine..")))
        .check(ALL);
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
    return Stream.of("..", "../dkm-examples")
        .flatMap(folder -> Stream.of(new File(folder).listFiles()))
        .map(File::toPath)
        .filter(path -> Files.exists(path.resolve("pom.xml")));
  }
}
