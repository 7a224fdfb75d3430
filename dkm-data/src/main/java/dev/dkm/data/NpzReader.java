package dev.dkm.data;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Images;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.DataReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipFile;

/**
 * The arrays x and y of a NumPy archive, or a lone array as x: a table if x has up to two
 * dimensions, and otherwise images.
 */
final class NpzReader implements DataReader {
  private static final int MOST_COLUMNS = 50_000;

  /** What a row costs beyond its values, at most. */
  private static final int ROW_BYTES = 200;

  @Override
  public int suitability(Path path) {
    return Files.isRegularFile(path) && Source.name(path).matches(".*\\.np[yz]") ? 10 : 0;
  }

  @Override
  public Dataset read(Path path, Options options, Listener listener) throws IOException {
    if (Source.name(path).endsWith(".npy")) {
      return data(new Npy(Source.of(path)), List.of(), path, options);
    }
    try (ZipFile zip = new ZipFile(path.toFile(), StandardCharsets.ISO_8859_1)) {
      Function<String, List<String>> present =
          suffix -> array(zip, path, "x" + suffix).isPresent() ? List.of(suffix) : List.of();
      if (Stream.of("", "_train", "_test").map(present).allMatch(List::isEmpty)) {
        throw new InputException(
            "%s has no array named x; save it with numpy.savez(file, x=..., y=...).", path);
      }
      String suffix =
          present.apply("").isEmpty()
              ? Source.split(present.apply("_train"), present.apply("_test"), options, listener)
                  .get(0)
              : "";
      Npy x = new Npy(array(zip, path, "x" + suffix).orElseThrow());
      Optional<Source> targets = array(zip, path, "y" + suffix);
      List<Column> y = targets.isEmpty() ? List.of() : columns(new Npy(targets.get()), "y", path);
      if (!y.isEmpty() && y.get(0).size() != x.shape[0]) {
        throw new InputException(
            "In %s, x has %d rows and y has %d; give them the same number.",
            path, x.shape[0], y.get(0).size());
      }
      return data(x, y, path, options);
    }
  }

  private static Dataset data(Npy x, List<Column> y, Path path, Options options) {
    return x.shape.length > 2
        ? images(x, y, path)
        : new Table(
            Stream.concat(columns(x, "x", path).stream(), y.stream()).toList(),
            row -> path + ", row " + (row + 1),
            options);
  }

  private static Optional<Source> array(ZipFile zip, Path path, String name) {
    return Optional.ofNullable(zip.getEntry(name + ".npy"))
        .or(
            () ->
                Optional.ofNullable(
                    zip.getEntry(
                        Character.toUpperCase(name.charAt(0)) + name.substring(1) + ".npy")))
        .map(
            entry ->
                new Source("the array " + name + " in " + path, () -> zip.getInputStream(entry)));
  }

  private static List<Column> columns(Npy array, String name, Path path) {
    int count = array.size() / array.shape[0];
    if (count > MOST_COLUMNS || (array.isText() ? 64L : 16L) * array.size() > Source.budget()) {
      throw Source.tooLarge(path.toString());
    }
    return IntStream.range(0, count)
        .mapToObj(j -> array.column(count == 1 && name.equals("y") ? name : name + (j + 1), j))
        .toList();
  }

  private static Images images(Npy x, List<Column> y, Path path) {
    var range =
        IntStream.range(0, x.isText() ? 0 : x.size()).mapToDouble(x::number).summaryStatistics();
    if (x.shape.length > 4
        || x.isText()
        || !Float.isFinite((float) range.getMin())
        || !Float.isFinite((float) range.getMax())) {
      throw new InputException(
          "In %s, images need x as finite numbers in [rows, height, width, channels]; reshape them,"
              + " or fill in their gaps.",
          path);
    }
    double gain = x.isFloat() && range.getMin() >= 0 && range.getMax() <= 1 ? 255 : 1;
    // A mask's bytes stay 0 and 1, which is what models of format version 1 were trained on.
    double white = x.isBoolean() ? 1 : 255 / gain;
    boolean bytes =
        !x.isBoolean()
            && range.getMin() >= 0
            && range.getMax() <= 255
            && (!x.isFloat()
                || IntStream.range(0, x.size())
                    .mapToDouble(i -> gain * x.number(i))
                    .allMatch(value -> Math.abs(value - Math.rint(value)) < 1e-3));
    if ((long) x.shape[0] * ROW_BYTES + (bytes ? 0 : (long) Float.BYTES * x.size())
        > Source.budget()) {
      throw Source.tooLarge(path.toString());
    }
    boolean planar = x.shape.length == 4 && x.shape[1] <= 4 && x.shape[3] > 4;
    Shape shape =
        planar
            ? Shape.image(x.shape[2], x.shape[3], x.shape[1])
            : Shape.image(x.shape[1], x.shape[2], x.shape.length == 4 ? x.shape[3] : 1);
    Optional<int[]> hot = OneHot.classes(y);
    int positions = shape.height() * shape.width();
    List<Images.Image> images = new ArrayList<>();
    for (int row = 0; row < x.shape[0]; row++) {
      byte[] pixels = new byte[shape.size()];
      float[] fine = new float[bytes ? 0 : pixels.length];
      for (int i = 0; i < pixels.length; i++) {
        double value =
            x.number(
                row * pixels.length
                    + (planar ? i % shape.columns() * positions + i / shape.columns() : i));
        pixels[i] = (byte) Math.max(0, Math.min(255, Math.round(gain * value)));
        if (!bytes) {
          fine[i] = (float) (value / white);
        }
      }
      String label =
          hot.isPresent()
              ? Integer.toString(hot.get()[row])
              : y.size() == 1 ? y.get(0).text(row) : "";
      images.add(new Images.Image(Integer.toString(row), label, pixels, fine));
    }
    return y.size() > 1 && hot.isEmpty()
        ? new Images(shape, images).with(Table.of(y))
        : new Images(shape, images);
  }
}
