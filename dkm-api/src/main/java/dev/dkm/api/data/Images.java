package dev.dkm.api.data;

import dev.dkm.api.InputException;
import dev.dkm.api.math.Shape;
import java.util.List;
import java.util.stream.IntStream;

/** Images of one size, kept as a byte for each value. */
public final class Images implements Dataset {
  /** The most values in one image: 1024 by 1024 pixels of four channels. */
  public static final int MOST_VALUES = 1 << 22;

  private final Shape shape;
  private final List<Image> images;

  /**
   * One image. It owns its pixels, which nobody may change.
   *
   * @param name its index or path
   * @param label its class, or empty if that is unknown
   * @param pixels unsigned, laid out as [height, width, channels]
   */
  @SuppressWarnings("ArrayRecordComponent") // A copy would double the memory that a data set takes.
  public record Image(String name, String label, byte[] pixels) {}

  /** Images of a {@link Shape#image} shape, whose columns are the channels. */
  public Images(Shape shape, List<Image> images) {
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
      if (image.pixels().length != shape.size()) {
        throw new InputException(
            "Image %s has %d values; give each image the %d of shape %s.",
            image.name(), image.pixels().length, shape.size(), shape);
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

  /** These images stretched to another size, with grey and colour converted as needed. */
  public Images convert(Shape target) {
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
        images.stream()
            .map(
                image ->
                    new Image(
                        image.name(),
                        image.label(),
                        Resampler.resample(image.pixels(), shape, target)))
            .toList());
  }

  @Override
  public int rows() {
    return images.size();
  }

  @Override
  public Images select(int... rows) {
    return new Images(shape, IntStream.of(rows).mapToObj(images::get).toList());
  }
}
