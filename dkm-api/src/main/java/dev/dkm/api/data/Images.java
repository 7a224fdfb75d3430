package dev.dkm.api.data;

import dev.dkm.api.InputException;
import dev.dkm.api.Options;
import dev.dkm.api.math.Shape;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Images of one size, kept as a byte for each value unless that would lose detail. */
public final class Images implements Dataset {
  /** The most values in one image: 1024 by 1024 pixels of four channels. */
  public static final int MOST_VALUES = 1 << 22;

  /** The column of {@link #table} that has each image's own label. */
  public static final String LABEL = "label";

  private final Shape shape;
  private final List<Image> images;
  private final @Nullable Table columns;
  private final List<Path> sources;

  /**
   * One image. It owns its pixels, which nobody may change.
   *
   * @param name its index or path
   * @param label its class, or empty if that is unknown
   * @param pixels unsigned, laid out as [height, width, channels]
   * @param fine the same values where bytes cannot hold them, with 0 as black and 1 as white but no
   *     bounds; otherwise empty
   */
  @SuppressWarnings("ArrayRecordComponent") // A copy would double the memory that a data set takes.
  public record Image(String name, String label, byte[] pixels, float[] fine) {
    private static final float[] NONE = {};

    /** An image of 8 bits. */
    public Image(String name, String label, byte[] pixels) {
      this(name, label, pixels, NONE);
    }

    /** One value at its full precision, with 0 as black and 1 as white. */
    public double value(int index) {
      return fine.length > 0 ? fine[index] : (pixels[index] & 255) / 255.0;
    }
  }

  /** Images of a {@link Shape#image} shape, whose columns are the channels. */
  public Images(Shape shape, List<Image> images) {
    this(shape, images, null, List.of());
  }

  private Images(Shape shape, List<Image> images, @Nullable Table columns, List<Path> sources) {
    this.columns = columns;
    this.sources = sources;
    if (Math.min(shape.columns(), Math.min(shape.height(), shape.width())) < 1
        || (double) shape.height() * shape.width() * shape.columns() > MOST_VALUES) {
      throw new InputException(
          "Images of %dx%d pixels and %d channels are outside the limits; resize them to between 1"
              + " and %d values.",
          shape.width(), shape.height(), shape.columns(), MOST_VALUES);
    }
    this.shape = shape;
    this.images = List.copyOf(images);
    for (Image image : images) {
      if (image.pixels().length != shape.size()
          || (image.fine().length > 0 && image.fine().length != shape.size())) {
        throw new InputException(
            "Image %s has %d values; give each image the %d of shape %s.",
            image.name(),
            image.pixels().length == shape.size() ? image.fine().length : image.pixels().length,
            shape.size(),
            shape);
      }
    }
  }

  /** Height, width and channels. */
  public Shape shape() {
    return shape;
  }

  /** One image. */
  public Image get(int row) {
    return images.get(row);
  }

  /**
   * These images with a row of a table each, whose columns options can name as targets, weights or
   * groups.
   */
  public Images with(Table table) {
    if (table.rows() != rows()) {
      throw new InputException(
          "The table has %d rows for %d images; give one for each.", table.rows(), rows());
    }
    return new Images(shape, images, table, sources);
  }

  /** The table that came with the images, if any. */
  public Optional<Table> columns() {
    return Optional.ofNullable(columns);
  }

  /** These images stretched to another size, with grey and colour converted as needed. */
  public Images convert(Shape target) {
    return convert(target, true);
  }

  /**
   * The same if {@code stretch}. Otherwise each keeps its proportions, in the middle of a field of
   * its border's mean colour.
   */
  public Images convert(Shape target, boolean stretch) {
    if (target.equals(shape)) {
      return this;
    }
    if (target.columns() != shape.columns() && target.columns() * shape.columns() != 3) {
      throw new InputException(
          "The images have %d channels and %d are needed; convert them.",
          shape.columns(), target.columns());
    }
    return new Images(
        target,
        images.stream().map(image -> Resampler.resample(image, shape, target, stretch)).toList(),
        columns,
        sources);
  }

  @Override
  public int rows() {
    return images.size();
  }

  @Override
  public Images select(int... rows) {
    return new Images(
        shape,
        IntStream.of(rows).mapToObj(images::get).toList(),
        columns == null ? null : columns.select(rows),
        sources);
  }

  /** The labels, then any columns that came with the images. */
  @Override
  public Table table() {
    Stream<Column> others =
        columns().stream()
            .flatMap(table -> table.columns().stream())
            .filter(column -> !column.name().equals(LABEL));
    return new Table(
        Stream.concat(Stream.of(Column.verbatim(LABEL, rows(), row -> get(row).label())), others)
            .toList(),
        row -> "Image " + get(row).name(),
        columns().map(Table::spelling).orElse(Options.DEFAULTS));
  }

  @Override
  public String noun() {
    return "images";
  }

  @Override
  public List<Path> sources() {
    return sources;
  }

  @Override
  public Images from(Path source) {
    return new Images(shape, images, columns, List.of(source));
  }
}
