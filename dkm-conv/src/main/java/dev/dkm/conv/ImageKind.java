package dev.dkm.conv;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.api.data.Cells;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Images;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.input.DataKind;
import dev.dkm.api.spi.input.Encoding;
import dev.dkm.api.spi.input.SavedState;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Images. Edition 1 of the rules cuts pixels to 8 bits, never rescales them, and takes a label such
 * as NA for a gap.
 */
final class ImageKind implements DataKind {
  /** The images as an edition of the rules sees them. */
  static Images under(int edition, Images images) {
    return edition > 1
        ? images
        : new Images(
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

  @Override
  public boolean takes(Dataset data, Options options) {
    return data instanceof Images;
  }

  @Override
  public Optional<List<String>> targets(Dataset data, Options options) {
    Optional<Table> columns = ((Images) data).columns();
    // An array's several targets are named y1, y2 and so on.
    List<String> numbered =
        columns
            .map(table -> table.columns().stream().map(Column::name).toList())
            .filter(names -> names.stream().allMatch(name -> name.matches("y\\d+")))
            .orElse(List.of(Images.LABEL));
    return Optional.of(
        options.get(Option.TARGET).filter(names -> columns.isPresent()).orElse(numbered));
  }

  @Override
  public Dataset prepare(Dataset data, Options options, Set<String> others, int edition) {
    if (options.get(Option.PRECOMPUTED).orElse(false) || options.hasAny(Option.TIME_COLUMN)) {
      throw new InputException(
          "--precomputed and --time-column need a table; drop them for images.");
    }
    Images images = under(edition, (Images) data);
    if (images.rows() > 0
        && images.columns().isEmpty()
        && IntStream.range(0, images.rows()).allMatch(row -> images.get(row).label().isEmpty())) {
      throw new InputException(
          "The data has 0 rows with a label (put each class in a folder of its own, or give"
              + " --labels); training needs at least 2.");
    }
    return images;
  }

  /** Whole numbers are classes; but a table of labels must number them from 0 or 1 on. */
  @Override
  public Optional<Task> task(Dataset data, List<String> targets) {
    return Optional.of(Task.CLASSIFICATION)
        .filter(
            task ->
                targets.size() == 1
                    && areClasses(
                        new ColumnText(data.table(), targets.get(0)),
                        ((Images) data).columns().isPresent()));
  }

  @Override
  public void digest(Dataset data, Consumer<ByteBuffer> hash, int edition) {
    Images images = (Images) data;
    hash.accept(
        bytes(2 * Integer.BYTES)
            .putInt(images.shape().height())
            .putInt(images.shape().width())
            .flip());
    for (int row = 0; row < images.rows(); row++) {
      hash.accept(ByteBuffer.wrap(images.get(row).pixels()));
      float[] fine = edition > 1 ? images.get(row).fine() : new float[0];
      ByteBuffer buffer = bytes(fine.length * Float.BYTES);
      buffer.asFloatBuffer().put(fine);
      hash.accept(buffer);
    }
  }

  @Override
  public Encoding fit(Dataset data, Options options, int edition) {
    return ImageEncoding.fit(
        (Images) data, options.get(Option.STRETCH).orElse(edition < 3), edition);
  }

  @Override
  public Encoding restore(SavedState state, int edition) {
    return ImageEncoding.of(state, edition);
  }

  private static ByteBuffer bytes(int count) {
    return ByteBuffer.allocate(count).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static boolean areClasses(ColumnText labels, boolean fromTable) {
    ColumnText.Census census = labels.census();
    if (census.numbers() < census.filled()) {
      return !fromTable || !census.isMostly(census.numbers());
    }
    double[] values = Arrays.stream(labels.numbers()).distinct().sorted().toArray();
    boolean numbered =
        (values[0] == 0 || values[0] == 1)
            && values[values.length - 1] - values[0] == values.length - 1
            && census.filled() >= 2 * values.length;
    return Arrays.stream(values).allMatch(value -> value % 1 == 0) && (!fromTable || numbered);
  }
}
