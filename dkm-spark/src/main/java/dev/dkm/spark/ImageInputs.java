package dev.dkm.spark;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Images;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Shape;
import dev.dkm.spark.internal.Places;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.spark.ml.image.ImageSchema;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;

/**
 * Images, as bytes or in Spark's type.
 *
 * @param size the width, height and channels that they are read at; empty until training settles it
 * @param stretch as {@link Option#STRETCH}
 */
record ImageInputs(StructField source, List<Integer> size, boolean stretch) implements Inputs {
  private static final Trait COLOUR = new Trait(Trait.Kind.COLOUR, 0, "");

  ImageInputs {
    if (!DataType.equalsIgnoreNullability(source.dataType(), ImageSchema.columnSchema())
        && !(source.dataType() instanceof BinaryType && size.size() == 3)) {
      throw Columns.wrongType(
          source,
          "a vector, an array of numbers, Spark's image type, or binary with imageSize set");
    }
  }

  @Override
  public List<StructField> sources() {
    return List.of(source);
  }

  /** The label, if there is one, is the last of the others. */
  @Override
  public Dataset read(List<Row> rows, List<Column> others) {
    Shape shape = Shape.image(size.get(1), size.get(0), size.get(2));
    List<Images.Image> images = new ArrayList<>();
    for (Row row : rows) {
      Object cell = Field.filled(row.get(0), source);
      Images.Image image =
          new Images.Image(
              "in column '" + source.name() + "'",
              others.isEmpty() ? "" : others.get(others.size() - 1).text(images.size()),
              cell instanceof Row own ? redFirst(own) : (byte[]) cell);
      images.add(
          new Images(cell instanceof Row own ? shape(own) : shape, List.of(image))
              .convert(shape, stretch)
              .get(0));
    }
    Images read = new Images(shape, images);
    return others.isEmpty() ? read : read.with(Table.of(others));
  }

  @Override
  public Places places(List<String> names) {
    return new Places(0, List.of(), false);
  }

  @Override
  public void traits(Row first, Row row, Consumer<Trait> found) {
    if (Field.filled(row.get(0), source) instanceof Row image) {
      Shape shape = shape(image);
      Shape usual = shape((Row) Field.filled(first.get(0), source));
      if (shape.width() != usual.width() || shape.height() != usual.height()) {
        throw new InputException(
            "Column '%s' has images of %s and %s; resize them to one size.",
            source.name(), usual, shape);
      }
      if (shape.columns() > 1) {
        found.accept(COLOUR);
      }
    }
  }

  @Override
  public Inputs settled(Row first, Set<Trait> traits) {
    return first.get(0) instanceof Row image
        ? new ImageInputs(
            source,
            List.of(shape(image).width(), shape(image).height(), traits.contains(COLOUR) ? 3 : 1),
            stretch)
        : this;
  }

  @Override
  public long bytes() {
    return size.stream().mapToLong(side -> side).reduce(1, Math::multiplyExact);
  }

  private Shape shape(Row image) {
    if (ImageSchema.getNChannels(image) < 1) {
      throw new InputException(
          "Spark could not decode %s, in column '%s'; read the images with dropInvalid.",
          ImageSchema.getOrigin(image), source.name());
    }
    return Shape.image(
        ImageSchema.getHeight(image),
        ImageSchema.getWidth(image),
        Math.min(3, ImageSchema.getNChannels(image)));
  }

  /** Spark keeps colour as blue, green, red and perhaps alpha, by which it is put on white. */
  private byte[] redFirst(Row image) {
    byte[] data = ImageSchema.getData(image);
    int stored = ImageSchema.getNChannels(image);
    int channels = shape(image).columns();
    byte[] pixels = new byte[data.length / stored * channels];
    for (int i = 0; i < pixels.length; i++) {
      int first = i / channels * stored;
      int alpha = stored > channels ? data[first + channels] & 255 : 255;
      pixels[i] =
          (byte) ((data[first + channels - 1 - i % channels] & 255) * alpha / 255 + 255 - alpha);
    }
    return pixels;
  }
}
