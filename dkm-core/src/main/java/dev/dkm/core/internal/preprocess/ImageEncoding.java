package dev.dkm.core.internal.preprocess;

import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Cells;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Images;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Shape;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How images become features and labels. */
final class ImageEncoding {
  static final String LABEL = "label";

  /**
   * Marks a table whose {@link #LABEL} column has no gap but the empty one: a folder can be named
   * na.
   */
  static final Option<Boolean> VERBATIM = Option.flag("verbatimLabels", "");

  private static final int SAMPLED_IMAGES = 256;
  private static final int FEWEST_VALUES = 100_000;

  /** Below this standard deviation, or beyond black and white, pixels are rescaled. */
  private static final double FAINT = 1.0 / 32;

  /** Features this far outside 0 to 1 come from images on another scale than training's. */
  private static final double STRAY = 16;

  private static final double[] UNIT =
      IntStream.range(0, 256).mapToDouble(value -> value / 255.0).toArray();

  private ImageEncoding() {}

  /** The data as an edition of the rules sees it. */
  static Dataset under(int rules, Dataset data) {
    if (rules > 1 || !(data instanceof Images images)) {
      return data;
    }
    return new Images(
        images.shape(),
        IntStream.range(0, images.rows())
            .mapToObj(images::get)
            .map(
                image ->
                    new Images.Image(
                        image.name(),
                        Cells.isGap(Cells.trim(image.label())) ? "" : image.label(),
                        image.pixels()))
            .toList());
  }

  /** The labels, then any columns that came with the images. */
  static Table labels(Images images) {
    Column labels =
        Column.of(
            LABEL,
            IntStream.range(0, images.rows())
                .mapToObj(row -> images.get(row).label())
                .toArray(String[]::new));
    Stream<Column> others =
        images.columns().stream()
            .flatMap(table -> table.columns().stream())
            .filter(column -> !column.name().equals(LABEL));
    return new Table(
        Stream.concat(Stream.of(labels), others).toList(),
        row -> "Image " + images.get(row).name(),
        images.columns().map(Table::spelling).orElse(Options.DEFAULTS).with(VERBATIM, true));
  }

  /** What brings the pixels to about 0 to 1; nothing for ordinary pictures. */
  static Scaling scaling(int rules, Images images) {
    int count = Math.min(SAMPLED_IMAGES, images.rows());
    int size = images.shape().size();
    // An odd stride that is no multiple of three meets every channel.
    int stride = (int) ((long) count * size / FEWEST_VALUES / 6 * 6 + 1);
    double[] values =
        IntStream.range(0, count)
            .mapToObj(i -> images.get((int) ((long) i * images.rows() / count)))
            .flatMapToDouble(
                image ->
                    IntStream.iterate(0, at -> at < size, at -> at + stride)
                        .mapToDouble(image::value))
            .toArray();
    Scaling found = Scaling.of(values);
    boolean ordinary =
        found.sd() >= FAINT && Arrays.stream(values).allMatch(value -> value >= 0 && value <= 1);
    return rules == 1 || ordinary || found.sd() == 0
        ? Scaling.NONE
        : new Scaling(found.mean() - 2 * found.sd(), 4 * found.sd());
  }

  static Encoder.FeatureWriter features(
      Images given, Shape shape, Scaling scaling, Listener listener) {
    if (!given.shape().equals(shape)) {
      listener.note(
          "Converted the images to the model's "
              + shape.width()
              + "x"
              + shape.height()
              + " pixels with "
              + shape.columns()
              + " channels.");
    }
    Images images = given.convert(shape);
    if (images.rows() > 0
        && Math.abs(
                scaling.encode(
                    IntStream.range(0, shape.size())
                        .mapToDouble(images.get(0)::value)
                        .average()
                        .orElseThrow()))
            > STRAY) {
      listener.warning(
          "The values of image "
              + images.get(0).name()
              + " lie far outside those of the training images; save all with the same depth and"
              + " scale.");
    }
    return (row, into) -> write(images.get(row), scaling, into);
  }

  static void write(Images.Image image, Scaling scaling, double[] into) {
    byte[] pixels = image.pixels();
    if (image.fine().length == 0 && scaling.equals(Scaling.NONE)) {
      for (int i = 0; i < pixels.length; i++) {
        into[i] = UNIT[pixels[i] & 255];
      }
    } else {
      for (int i = 0; i < pixels.length; i++) {
        into[i] = scaling.encode(image.value(i));
      }
    }
  }
}
