package dev.dkm.tests;

import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Replays the fuzzers' seeds and everything that they have found. */
class FuzzReplayTest {
  @TestFactory
  Stream<DynamicTest> noInputGivesAStackTrace(@TempDir Path scratch) {
    return Fuzz.PARSERS.stream()
        .flatMap(
            parser ->
                Stream.of(new File("src/test/resources/fuzz", parser).listFiles())
                    .map(
                        input ->
                            DynamicTest.dynamicTest(
                                parser + "/" + input.getName(),
                                () ->
                                    assertThatCode(
                                            () ->
                                                Fuzz.parse(
                                                    parser,
                                                    Files.readAllBytes(input.toPath()),
                                                    Files.createDirectories(
                                                        scratch.resolve(parser))))
                                        .doesNotThrowAnyException())));
  }
}
