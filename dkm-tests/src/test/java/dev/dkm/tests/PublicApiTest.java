package dev.dkm.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.reflect.ClassPath;
import dev.dkm.api.Listener;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The public API against its record in config/public-api.txt. */
class PublicApiTest {
  private static final Path RECORD = Path.of("../config/public-api.txt");

  @Test
  void nothingRecordedIsGoneAndNothingPublicIsUnrecorded() throws IOException {
    List<String> current =
        ClassPath.from(getClass().getClassLoader()).getAllClasses().stream()
            .filter(
                type ->
                    type.getPackageName()
                            .matches(
                                "dev\\.dkm\\.(api|core|data|formats|inducing|conv|series|graph|advice|testkit)(\\..*)?")
                        && !type.getPackageName().matches(".*\\.(internal.*|probe)"))
            .map(ClassPath.ClassInfo::load)
            .filter(PublicApiTest::isPublic)
            .flatMap(PublicApiTest::lines)
            .filter(line -> !line.contains(".internal."))
            .map(
                line ->
                    line.replaceAll(
                        "\\b([a-z]+\\.)+(?=[A-Z])(?<=java\\.[a-z.]{1,30}|dev\\.dkm\\.[a-z.]{1,30})",
                        ""))
            .sorted()
            .toList();
    Files.write(Path.of("target/public-api.txt"), current);
    List<String> recorded = Files.readAllLines(RECORD);
    assertThat(recorded)
        .as("These are gone or changed; keep them, or give the upgrade step in CHANGELOG.md")
        .isSubsetOf(current);
    assertThat(current)
        .as(
            "These are new; if they are meant, copy dkm-tests/target/public-api.txt over the"
                + " record")
        .isSubsetOf(recorded);
  }

  private static boolean isPublic(Class<?> type) {
    return Modifier.isPublic(type.getModifiers())
        && (type.getEnclosingClass() == null || isPublic(type.getEnclosingClass()));
  }

  /**
   * An interface's line counts its abstract methods, since one more would break its implementers.
   */
  private static Stream<String> lines(Class<?> type) {
    long duties =
        type.getPackageName().contains(".spi") || type == Listener.class
            ? Stream.of(type.getMethods())
                .filter(method -> Modifier.isAbstract(method.getModifiers()))
                .count()
            : 0;
    String name = type.getName().replaceFirst(".*\\.", "");
    String head =
        name
            + ": in "
            + type.getPackageName()
            + ", "
            + Modifier.toString(type.getModifiers())
            + " "
            + Stream.of(type.getInterfaces()).map(Class::getSimpleName).toList()
            + (duties > 0 ? ", abstract methods " + duties : "");
    Stream<String> members =
        Stream.of(
                Stream.<Executable[]>of(type.getDeclaredMethods(), type.getDeclaredConstructors())
                    .flatMap(Stream::of)
                    .filter(member -> !member.isSynthetic())
                    .map(Executable::toGenericString),
                Stream.of(type.getDeclaredFields()).map(Field::toGenericString))
            .flatMap(texts -> texts);
    return Stream.concat(
        Stream.of(head),
        members
            .filter(
                text ->
                    text.startsWith("public ")
                        && !text.matches(".*\\.(toString|hashCode|equals)\\(.*"))
            .map(text -> name + ": " + text.substring(7).replace(type.getName() + ".", "")));
  }
}
