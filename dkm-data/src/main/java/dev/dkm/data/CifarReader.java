package dev.dkm.data;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Images;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.DataReader;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * CIFAR's binary records: one label byte, or a coarse and a fine one, then three planes of 32 by
 * 32.
 */
final class CifarReader implements DataReader {
  private static final int PLANE = 32 * 32;
  private static final Shape SHAPE = Shape.image(32, 32, 3);
  private static final String TRAIN = "data_batch_\\d+\\.bin|train\\.bin";
  private static final String TEST = "test_batch\\.bin|test\\.bin";

  @Override
  public int suitability(Path path) {
    return files(path, TRAIN + "|" + TEST).isEmpty() ? 0 : 10;
  }

  @Override
  public Dataset read(Path path, Options options, Listener listener) throws IOException {
    List<Path> files = Source.split(files(path, TRAIN), files(path, TEST), options, listener);
    boolean hundred = !Source.name(files.get(0)).contains("batch");
    int labelBytes = hundred ? 2 : 1;
    List<String> names =
        names(
            path.resolve(hundred ? "fine_label_names.txt" : "batches.meta.txt"),
            hundred ? 100 : 10);
    List<Images.Image> images = new ArrayList<>();
    byte[] record = new byte[labelBytes + SHAPE.size()];
    for (Path file : files) {
      if (Files.size(file) % record.length != 0) {
        throw new InputException(
            "%s is not a whole number of %d-byte records; download it again.", file, record.length);
      }
      if (Files.size(file) + (long) images.size() * record.length > Source.budget()) {
        throw Source.tooLarge(path.toString());
      }
      try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
        while (in.readNBytes(record, 0, record.length) == record.length) {
          int label = record[labelBytes - 1] & 255;
          if (label >= names.size()) {
            throw new InputException(
                "%s has the label %d among %d classes; download it again.",
                file, label, names.size());
          }
          images.add(
              new Images.Image(
                  Integer.toString(images.size()),
                  names.get(label),
                  interleave(record, labelBytes)));
        }
      }
    }
    return new Images(SHAPE, images);
  }

  /** From a plane for each channel to channels side by side. */
  private static byte[] interleave(byte[] planes, int at) {
    byte[] pixels = new byte[3 * PLANE];
    for (int p = 0; p < PLANE; p++) {
      pixels[3 * p] = planes[at + p];
      pixels[3 * p + 1] = planes[at + PLANE + p];
      pixels[3 * p + 2] = planes[at + 2 * PLANE + p];
    }
    return pixels;
  }

  private static List<Path> files(Path folder, String pattern) {
    return Source.list(folder).stream().filter(file -> Source.name(file).matches(pattern)).toList();
  }

  private static List<String> names(Path file, int count) throws IOException {
    return Files.exists(file)
        ? Files.readAllLines(file).stream()
            .map(String::strip)
            .filter(name -> !name.isEmpty())
            .toList()
        : IntStream.range(0, count).mapToObj(Integer::toString).toList();
  }
}
