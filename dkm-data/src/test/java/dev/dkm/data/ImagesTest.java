package dev.dkm.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Images;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Shape;
import dev.dkm.core.Dkm;
import dev.dkm.samples.NumPyFiles;
import dev.dkm.samples.Samples;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.ImageWriter;
import javax.imageio.stream.ImageOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Image files and arrays. */
class ImagesTest {
  private static final Dkm DKM = Dkm.create();
  @TempDir Path folder;
  private final Samples.Notes notes = new Samples.Notes();

  @Test
  void aMixedFolderIsConvertedWithANote() throws IOException {
    write("cat/rgb.png", BufferedImage.TYPE_INT_RGB, 4, 10, 20, 30);
    write("cat/large.png", BufferedImage.TYPE_INT_RGB, 10, 10, 20, 30);
    write("dog/alpha.png", BufferedImage.TYPE_INT_ARGB, 4, 0, 0, 0, 0);
    write("dog/deep.png", BufferedImage.TYPE_USHORT_GRAY, 4, 100 * 257);
    write("dog/grey.png", BufferedImage.TYPE_BYTE_GRAY, 4, 100);
    Files.writeString(folder.resolve("dog/.DS_Store"), "x");
    Files.writeString(folder.resolve("dog/Thumbs.db"), "x");
    Images images = read(folder, Options.DEFAULTS);
    assertThat(images.shape()).isEqualTo(Shape.image(4, 4, 3));
    assertThat(
            IntStream.range(0, images.rows())
                .mapToObj(images::get)
                .map(image -> image.label() + Arrays.toString(Arrays.copyOf(image.pixels(), 3))))
        .containsExactly(
            "cat[10, 20, 30]",
            "cat[10, 20, 30]",
            "dog[-1, -1, -1]",
            "dog[100, 100, 100]",
            "dog[100, 100, 100]");
    assertThat(notes.text()).contains("Converted 4 images", "Skipped 1 files", "Thumbs.db");
  }

  /** The stored picture is 32 wide and 16 high, and white in its top left corner alone. */
  @ParameterizedTest
  @CsvSource({
    "1,32,0,0",
    "2,32,1,0",
    "3,32,1,1",
    "4,32,0,1",
    "5,16,0,0",
    "6,16,1,0",
    "7,16,1,1",
    "8,16,0,1"
  })
  void exifOrientationIsApplied(int orientation, int width, int right, int bottom)
      throws IOException {
    BufferedImage image = new BufferedImage(32, 16, BufferedImage.TYPE_BYTE_GRAY);
    image.getRaster().setSamples(0, 0, 8, 8, 0, IntStream.generate(() -> 255).limit(64).toArray());
    ByteArrayOutputStream plain = new ByteArrayOutputStream();
    ImageIO.write(image, "jpg", plain);
    byte[] exif =
        HexFormat.of()
            .parseHex(
                "ffe100224578696600004d4d002a0000000800010112000300000001000"
                    + orientation
                    + "000000000000");
    byte[] jpeg = plain.toByteArray();
    Path file =
        Files.write(
            folder.resolve("photo.JPG"),
            ByteBuffer.allocate(jpeg.length + exif.length)
                .put(jpeg, 0, 20)
                .put(exif)
                .put(jpeg, 20, jpeg.length - 20)
                .array());
    Images read = read(file, Options.DEFAULTS);
    assertThat(read.shape().width()).isEqualTo(width);
    assertThat(read.get(0).pixels()[bottom * (512 - width) + right * (width - 1)] & 255)
        .isGreaterThan(240);
  }

  @ParameterizedTest
  @ValueSource(strings = {"png", "jpg"})
  void aDamagedImageIsNamed(String format) throws IOException {
    BufferedImage image = new BufferedImage(64, 64, BufferedImage.TYPE_INT_RGB);
    image.setRGB(0, 0, 64, 64, new Random(1).ints(4096).toArray(), 0, 64);
    Path file = folder.resolve("broken." + format);
    ImageIO.write(image, format, file.toFile());
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 1000));
    Samples.assertRefused(() -> read(folder, Options.DEFAULTS), "broken." + format);
  }

  @Test
  void headersThatClaimTooMuchAreRefused() throws IOException {
    Path png = write("png/a.png", BufferedImage.TYPE_BYTE_GRAY, 4, 0);
    Files.write(
        png,
        ByteBuffer.wrap(Files.readAllBytes(png)).putInt(16, 15_000).putInt(20, 15_000).array());
    Samples.assertRefused(() -> read(png, Options.DEFAULTS), "claims 15000x15000");
    for (int count : new int[] {1000, Integer.MAX_VALUE}) {
      Path idx =
          Files.write(
              folder.resolve("train-images-idx3-ubyte"),
              ByteBuffer.allocate(99).putInt(0x803).putInt(count).putInt(28).putInt(28).array());
      Samples.assertRefused(() -> read(idx, Options.DEFAULTS), "header");
    }
    Samples.assertRefused(
        () ->
            DKM.read(npz(Map.of("x", NumPyFiles.npy("<f8", false, "999999999, 999", new byte[8])))),
        "header",
        "claims");
  }

  @Test
  void cifar100TakesItsFineLabelsAndTheSplitAskedFor() throws IOException {
    Files.write(folder.resolve("train.bin"), new byte[2 * 3074]);
    Files.write(
        folder.resolve("test.bin"),
        ByteBuffer.allocate(3074).put((byte) 3).put((byte) 77).put(2 + 1024, (byte) 9).array());
    assertThat(read(folder, Options.DEFAULTS).rows()).isEqualTo(2);
    Images.Image image = read(folder, Options.DEFAULTS.with(Option.SPLIT, "test")).get(0);
    assertThat(image.label()).isEqualTo("77");
    assertThat(image.pixels()).startsWith(0, 9, 0, 0);
  }

  @Test
  void numpyArchivesHoldTablesOrImages() throws IOException {
    byte[] y = NumPyFiles.npy(">i2", false, "2,", new byte[] {0, 7, -1, -2});
    Table table =
        (Table)
            DKM.read(
                npz(
                    Map.of(
                        "x",
                        NumPyFiles.npy("|u1", true, "2, 3", new byte[] {1, 2, 3, 4, 5, -1}),
                        "y",
                        y)));
    assertThat(table.columns().stream().map(column -> column.name() + "=" + column.text(1)))
        .containsExactly("x1=2", "x2=4", "x3=255", "y=-2");
    Images images =
        read(
            npz(Map.of("x", NumPyFiles.npy("|u1", false, "2, 3, 1, 5", new byte[30]), "y", y)),
            Options.DEFAULTS);
    assertThat(images.get(0).label()).isEqualTo("7");
    Samples.assertRefused(
        () -> DKM.read(npz(Map.of("x", NumPyFiles.npy("|O", false, "2,", new byte[9])))),
        "not a plain array");
  }

  @ParameterizedTest
  @ValueSource(strings = {"tif", "bmp", "gif"})
  void otherFormatsGiveThePixelsOfAPng(String format) throws IOException {
    BufferedImage image = new BufferedImage(2, 1, BufferedImage.TYPE_3BYTE_BGR);
    image.setRGB(0, 0, 2, 1, new int[] {0xff0000, 0x0066cc}, 0, 2);
    Path file = folder.resolve("a." + format);
    assertThat(ImageIO.write(image, format, file.toFile())).isTrue();
    assertThat(read(file, Options.DEFAULTS).get(0).pixels())
        .containsExactly(255, 0, 0, 0, 0x66, 0xcc);
  }

  @Test
  void aSixteenBitPgmKeepsItsLevels() throws IOException {
    Path file =
        Files.write(
            folder.resolve("a.pgm"),
            "P5 2 1 65535\n\4\6\4\7".getBytes(StandardCharsets.ISO_8859_1));
    assertThat(read(file, Options.DEFAULTS).get(0).value(1))
        .isCloseTo(1031 / 65535.0, within(1e-8));
  }

  @Test
  void aFloatingPointTiffIsNotClipped() throws IOException {
    BufferedImage image =
        ImageTypeSpecifier.createInterleaved(
                ColorSpace.getInstance(ColorSpace.CS_GRAY),
                new int[] {0},
                DataBuffer.TYPE_FLOAT,
                false,
                false)
            .createBufferedImage(2, 1);
    image.getRaster().setPixels(0, 0, 2, 1, new float[] {-3.5f, 900});
    Iterator<ImageWriter> writers = ImageIO.getImageWritersByFormatName("tiff");
    ImageWriter jdk =
        Stream.generate(writers::next)
            .filter(writer -> writer.getClass().getModule().isNamed())
            .findFirst()
            .orElseThrow();
    try (ImageOutputStream out =
        ImageIO.createImageOutputStream(folder.resolve("a.tif").toFile())) {
      jdk.setOutput(out);
      jdk.write(image);
    }
    assertThat(read(folder.resolve("a.tif"), Options.DEFAULTS).get(0).fine())
        .containsExactly(-3.5f, 900);
  }

  @Test
  void aLoneStackIsAnImageForEachPageAndAmongOthersIsRefused() throws IOException {
    ImageWriter writer = ImageIO.getImageWritersByFormatName("tiff").next();
    Path stack = folder.resolve("stack.tif");
    try (ImageOutputStream out = ImageIO.createImageOutputStream(stack.toFile())) {
      writer.setOutput(out);
      writer.prepareWriteSequence(null);
      for (int page = 0; page < 3; page++) {
        BufferedImage image = new BufferedImage(2, 2, BufferedImage.TYPE_BYTE_GRAY);
        image.getRaster().setSample(0, 0, 0, page);
        writer.writeToSequence(new IIOImage(image, null, null), null);
      }
      writer.endWriteSequence();
    }
    assertThat(read(stack, Options.DEFAULTS).get(2).pixels()).startsWith(2);
    Samples.assertRefused(() -> read(folder, Options.DEFAULTS), "3 pages");
  }

  /**
   * Pillow wrote both: a red pixel with 0 in a band of no stated kind, and grey at half opacity.
   */
  @Test
  void aFourthBandIsAlphaOnlyIfTheFileSaysSo() {
    assertThat(read(Path.of("src/test/resources/infrared.tif"), Options.DEFAULTS).get(0).pixels())
        .containsExactly(200, 0, 0);
    assertThat(read(Path.of("src/test/resources/wide.webp"), Options.DEFAULTS).get(0).value(0))
        .isCloseTo(0.75, within(0.02));
  }

  @Test
  void aLoneArrayIsRead() throws IOException {
    assertThat(
            DKM.read(
                    Files.write(
                        folder.resolve("x.npy"), NumPyFiles.npy("|u1", false, "2, 3", new byte[6])))
                .table()
                .columns())
        .hasSize(3);
  }

  @Test
  void imagesOfManySizesTakeTheMedianOne() throws IOException {
    for (int side : new int[] {2, 9, 5}) {
      write(side + ".png", BufferedImage.TYPE_BYTE_GRAY, side, 0);
    }
    assertThat(read(folder, Options.DEFAULTS).shape()).isEqualTo(Shape.image(5, 5, 1));
  }

  @Test
  void deepImagesKeepEveryLevelAlsoWhenResized() throws IOException {
    Images.Image image =
        read(
                write("deep.png", BufferedImage.TYPE_USHORT_GRAY, 4, 1031),
                Options.DEFAULTS.with(Option.IMAGE_SIZE, List.of(2, 2, 3)))
            .get(0);
    assertThat(image.value(11)).isCloseTo(1031 / 65535.0, within(1e-8));
    assertThat(image.pixels()).containsOnly(4);
  }

  @Test
  void arraysOfAnyNumberTypeKeepTheirValuesAndOneHotLabelsAreLabels() throws IOException {
    byte[] y = NumPyFiles.npy("|u1", false, "2, 3", new byte[] {0, 0, 1, 0, 1, 0});
    Map<String, byte[]> arrays =
        Map.of(
            "|b1",
            new byte[] {0, 1},
            ">f2",
            new byte[] {0, 0, 0x3c, 0},
            ">i2",
            new byte[] {-1, 1, 3, -4},
            ">f4",
            ByteBuffer.allocate(8).putFloat(0).putFloat(1e-3f).array());
    Map<String, Double> second = Map.of("|b1", 1.0, ">f2", 1.0, ">i2", 4.0, ">f4", 1e-3);
    for (String type : arrays.keySet()) {
      Images images =
          read(
              npz(Map.of("x", NumPyFiles.npy(type, false, "2, 1, 1", arrays.get(type)), "y", y)),
              Options.DEFAULTS);
      assertThat(images.get(1).value(0)).as(type).isCloseTo(second.get(type), within(1e-9));
      assertThat(List.of(images.get(0).label(), images.get(1).label())).containsExactly("2", "1");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "file,kind\nb.png,dog\na.png,cat\n",
        "a.png,cat\nb.png,dog\n",
        "kind;id\ncat;a\ndog;b\n",
        "path,size,label\nC:\\flat\\a.png,1,cat\n./flat/b.png,2,dog\n",
        "file,dog,cat\na.png,0,1\nb.png,1,0\ngone.png,1,0\n"
      })
  void aTableLabelsAFlatFolderHoweverItIsWritten(String text) throws IOException {
    write("flat/a.png", BufferedImage.TYPE_BYTE_GRAY, 2, 1);
    write("flat/b.png", BufferedImage.TYPE_BYTE_GRAY, 2, 2);
    write("flat/c.png", BufferedImage.TYPE_BYTE_GRAY, 2, 3);
    Images images =
        read(
            folder.resolve("flat"),
            Options.DEFAULTS.with(
                DataPlugin.LABELS,
                Files.writeString(folder.resolve("flat/labels.csv"), text).toString()));
    assertThat(
            IntStream.range(0, images.rows())
                .mapToObj(row -> images.get(row).label() + images.get(row).pixels()[0]))
        .containsExactly("cat1", "dog2");
    assertThat(notes.text())
        .contains("Left out 1 images", "c.png")
        .doesNotContain("Skipped 1 files");
  }

  @Test
  void aTableOfLabelsThatDoesNotFitItsFolderIsRefused() throws IOException {
    write("flat/a.png", BufferedImage.TYPE_BYTE_GRAY, 2, 1);
    write("flat/a.PNG.png", BufferedImage.TYPE_BYTE_GRAY, 2, 1);
    Path labels = folder.resolve("labels.csv");
    Options options = Options.DEFAULTS.with(DataPlugin.LABELS, labels.toString());
    Files.writeString(labels, "file,kind\nx.png,cat\n");
    Samples.assertRefused(() -> read(folder.resolve("flat"), options), "No column", "file names");
    Files.writeString(labels, "file,kind\na.png,cat\na,dog\n");
    Samples.assertRefused(() -> read(folder.resolve("flat"), options), "line 3", "again", "line 2");
  }

  private Path npz(Map<String, byte[]> arrays) throws IOException {
    return NumPyFiles.zip(folder.resolve("data.npz"), arrays);
  }

  private Images read(Path path, Options options) {
    return (Images) DKM.read(path, options, notes);
  }

  private Path write(String name, int type, int side, int... pixel) throws IOException {
    BufferedImage image = new BufferedImage(side, side, type);
    IntStream.range(0, side * side)
        .forEach(i -> image.getRaster().setPixel(i % side, i / side, pixel));
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    ImageIO.write(image, "png", file.toFile());
    return file;
  }
}
