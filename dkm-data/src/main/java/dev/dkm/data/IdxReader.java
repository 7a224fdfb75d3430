package dev.dkm.data;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Images;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.DataReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** MNIST's format: a file of images and a file of labels for each split. */
final class IdxReader implements DataReader {
  private static final int UNSIGNED_BYTES = 0x800;
  private static final int IMAGE_OVERHEAD = 160;

  @Override
  public int suitability(Path path) {
    return imageFiles(path).isEmpty() ? 0 : 10;
  }

  @Override
  public Dataset read(Path path, Options options, Listener listener) throws IOException {
    List<Path> files = imageFiles(path);
    Predicate<Path> isTest = name -> Source.name(name).matches(".*(t10k|test).*");
    Path file =
        Files.isDirectory(path)
            ? Source.split(
                    files.stream().filter(isTest.negate()).toList(),
                    files.stream().filter(isTest).toList(),
                    options,
                    listener)
                .get(0)
            : path;
    Source source = Source.of(file);
    try (InputStream in = source.open()) {
      int[] sizes = header(source, in, 3, 4);
      Shape shape =
          new Images(Shape.image(sizes[1], sizes[2], sizes.length > 3 ? sizes[3] : 1), List.of())
              .shape();
      if ((double) sizes[0] * (shape.size() + IMAGE_OVERHEAD) > Source.budget()) {
        throw Source.tooLarge("By its header, " + file);
      }
      byte[] labels = labels(file, sizes[0]);
      List<Images.Image> images = new ArrayList<>();
      for (int row = 0; row < sizes[0]; row++) {
        images.add(
            new Images.Image(
                Integer.toString(row),
                labels.length == 0 ? "" : Integer.toString(labels[row] & 255).intern(),
                source.take(in, shape.size())));
      }
      return new Images(shape, images);
    }
  }

  private static List<Path> imageFiles(Path path) {
    return (Files.isDirectory(path) ? Source.list(path) : List.of(path))
        .stream()
            .filter(
                file ->
                    Source.name(file).matches(".*images[-.]idx\\d-ubyte(\\.gz)?")
                        && Files.isRegularFile(file))
            .toList();
  }

  /** Empty if the images have no file of labels beside them. */
  private static byte[] labels(Path images, int count) throws IOException {
    String prefix = Source.name(images).replaceFirst("images[-.]idx.*", "labels");
    Optional<Path> file =
        Source.list(images.toAbsolutePath().resolveSibling(".")).stream()
            .filter(path -> Source.name(path).startsWith(prefix))
            .findFirst();
    if (file.isEmpty()) {
      return new byte[0];
    }
    Source source = Source.of(file.get().normalize());
    try (InputStream in = source.open()) {
      int labels = header(source, in, 1, 1)[0];
      if (labels != count) {
        throw new InputException(
            "%s has %d labels for %d images; give files that belong together.",
            source.name(), labels, count);
      }
      return source.take(in, count);
    }
  }

  private static int[] header(Source source, InputStream in, int fewest, int most)
      throws IOException {
    int dimensions = ByteBuffer.wrap(source.take(in, Integer.BYTES)).getInt() - UNSIGNED_BYTES;
    int[] sizes = new int[dimensions >= fewest && dimensions <= most ? dimensions : 0];
    ByteBuffer.wrap(source.take(in, sizes.length * Integer.BYTES)).asIntBuffer().get(sizes);
    if (sizes.length == 0 || IntStream.of(sizes).anyMatch(size -> size < 1)) {
      throw new InputException(
          "%s is not an IDX file of unsigned bytes in %d dimensions; download it again.",
          source.name(), fewest);
    }
    return sizes;
  }
}
