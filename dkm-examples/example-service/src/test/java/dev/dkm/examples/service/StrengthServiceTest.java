package dev.dkm.examples.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Table;
import dev.dkm.core.Dkm;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StrengthServiceTest {
  @Test
  void predictsWithoutNd4j(@TempDir Path folder) {
    assertThatThrownBy(() -> Class.forName("org.nd4j.linalg.factory.Nd4j"))
        .isInstanceOf(ClassNotFoundException.class);
    assertThatThrownBy(() -> Class.forName("org.bytedeco.openblas.global.openblas"))
        .isInstanceOf(ClassNotFoundException.class);
    double[][] x =
        IntStream.range(0, 80).mapToObj(i -> new double[] {i / 10.0}).toArray(double[][]::new);
    double[] y = Stream.of(x).mapToDouble(row -> Math.sin(row[0])).toArray();
    Path file = folder.resolve("model.dkm");
    Dkm.create()
        .fit(Table.of(x, y), Options.DEFAULTS.with(Option.FOLDS, 1).with(Option.STEPS, 100))
        .save(file);
    assertThat(new StrengthService(file).strength(2.05).mean())
        .isCloseTo(Math.sin(2.05), within(0.05));
  }

  @Test
  void needsUnder15MegabytesOfJars() throws IOException {
    List<File> jars =
        Stream.of(
                Files.readString(Path.of("target/runtime-classpath.txt")).split(File.pathSeparator))
            .map(File::new)
            .toList();
    assertThat(jars).anyMatch(jar -> jar.getName().startsWith("guice"));
    assertThat(jars.stream().mapToLong(FileUtils::sizeOf).sum()).isLessThan(15_000_000);
  }
}
