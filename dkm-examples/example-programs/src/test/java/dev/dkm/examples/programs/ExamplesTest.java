package dev.dkm.examples.programs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.data.Images;
import dev.dkm.data.DemoData;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs every example, on the bundled data written out in each one's format. */
class ExamplesTest {
  private static final Images DIGITS = DemoData.digits();

  @TempDir Path folder;

  @Test
  void regression() throws IOException {
    Path table =
        Files.write(
            folder.resolve("line.csv"),
            Stream.concat(
                    Stream.of("x,y"),
                    IntStream.range(0, 30).mapToObj(i -> i + "," + (5 + 2 * i + i % 3 * 0.1)))
                .toList());
    String printed = run(Regression::main, table, "y", folder.resolve("line.dkm"));
    assertThat(Double.parseDouble(printed.split(",", -1)[0])).isCloseTo(5, within(0.5));
    assertThat(folder.resolve("line.dkm")).exists();
  }

  @Test
  void mnistAndACustomArchitecture() throws IOException {
    ByteBuffer images =
        ByteBuffer.allocate(16 + 64 * DIGITS.rows())
            .putInt(0x803)
            .putInt(DIGITS.rows())
            .putInt(8)
            .putInt(8);
    ByteBuffer labels = ByteBuffer.allocate(8 + DIGITS.rows()).putInt(0x801).putInt(DIGITS.rows());
    for (int row = 0; row < DIGITS.rows(); row++) {
      images.put(DIGITS.get(row).pixels());
      labels.put(Byte.parseByte(DIGITS.get(row).label()));
    }
    Files.write(folder.resolve("train-images-idx3-ubyte"), images.array());
    Files.write(folder.resolve("train-labels-idx1-ubyte"), labels.array());
    assertThat(number(run(Mnist::main, folder, 50))).isGreaterThan(0.9);
    assertThat(number(run(CustomArchitecture::main, folder, 120))).isGreaterThan(0.8);
  }

  @Test
  void cifar10() throws IOException {
    ByteBuffer records = ByteBuffer.allocate(16 * 3073);
    for (int row = 0; row < 16; row++) {
      records.put((byte) (row % 2));
      for (int i = 0; i < 3072; i++) {
        records.put((byte) (i / 1024 == row % 2 ? 200 - row : i % 50));
      }
    }
    Files.write(folder.resolve("data_batch_1.bin"), records.array());
    assertThat(number(run(Cifar10::main, folder, 25))).isGreaterThan(0.9);
  }

  @Test
  void ownImages() throws IOException {
    for (int row = 0; row < 12; row++) {
      BufferedImage image = new BufferedImage(8, 8, BufferedImage.TYPE_BYTE_GRAY);
      image.getRaster().setDataElements(0, 0, 8, 8, DIGITS.get(row).pixels());
      ImageIO.write(
          image,
          "png",
          Files.createDirectories(folder.resolve("digit " + DIGITS.get(row).label()))
              .resolve(row + ".png")
              .toFile());
    }
    assertThat(run(OwnImages::main, folder, folder.resolve("digit 3/3.png"))).isEqualTo("digit 3");
  }

  @Test
  void screenMolecules() {
    // The library's values run from -3.6 to 4.2.
    assertThat(
            run(ScreenMolecules::main)
                .lines()
                .map(line -> Double.parseDouble(line.split(" ", -1)[3])))
        .hasSize(3)
        .allMatch(truth -> truth > 2.8);
  }

  @Test
  void forecastSales() {
    List<String> lines = run(ForecastSales::main).lines().toList();
    assertThat(Double.parseDouble(lines.get(1).replace("north 2025-02 ", "")))
        .isCloseTo(258, within(12.0));
    assertThat(number(lines.get(6))).isLessThan(0.5);
  }

  @Test
  void linkedAccounts() {
    // An account's own column gives at most 78%.
    assertThat(number(run(LinkedAccounts::main))).isGreaterThan(0.92);
  }

  @Test
  void guiceApplication() {
    assertThat(number(run(GuiceApplication::main))).isBetween(3.0, 9.0);
  }

  private static double number(String printed) {
    return Double.parseDouble(printed.split(" ", -1)[1]);
  }

  private static String run(Consumer<String[]> main, Object... arguments) {
    PrintStream original = System.out;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
    try {
      main.accept(Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
    } finally {
      System.setOut(original);
    }
    return printed.toString(StandardCharsets.UTF_8).strip();
  }
}
