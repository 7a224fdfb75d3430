package dev.dkm.conv;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Images;
import dev.dkm.api.data.Scaling;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Augmentation;
import dev.dkm.api.spi.input.Encoding;
import dev.dkm.api.spi.input.SavedState;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * How images become features.
 *
 * @param scaling brings the pixels to about 0 to 1; none for ordinary pictures
 * @param stretch as {@link Option#STRETCH}, which always held before edition 3
 */
record ImageEncoding(Shape size, Scaling scaling, boolean stretch, int edition)
    implements Encoding {
  private static final int SAMPLED_IMAGES = 256;
  private static final int FEWEST_VALUES = 100_000;

  /** Below this standard deviation, or beyond black and white, pixels are rescaled. */
  private static final double FAINT = 1.0 / 32;

  /** Features this far outside 0 to 1 come from images on another scale than training's. */
  private static final double STRAY = 16;

  /** The first images, which must all be so. */
  private static final int SAMPLE = 8;

  private static final double[] UNIT =
      IntStream.range(0, 256).mapToDouble(value -> value / 255.0).toArray();

  static ImageEncoding fit(Images images, boolean stretch, int edition) {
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
    return new ImageEncoding(
        images.shape(),
        edition == 1 || ordinary || found.sd() == 0
            ? Scaling.NONE
            : new Scaling(found.mean() - 2 * found.sd(), 4 * found.sd()),
        stretch,
        edition);
  }

  static ImageEncoding of(SavedState state, int edition) {
    int[] shape = state.numbers("shape").stream().mapToInt(Double::intValue).toArray();
    List<Double> scaling = state.numbers("scaling");
    return new ImageEncoding(
        Shape.image(shape[0], shape[1], shape[2]),
        scaling.isEmpty() ? Scaling.NONE : new Scaling(scaling.get(0), scaling.get(1)),
        state.texts("traits").isEmpty(),
        edition);
  }

  /** Turns an image left to right. */
  static void mirror(Shape shape, double[] source, double[] target, RandomGenerator unused) {
    int channels = shape.columns();
    for (int p = 0; p < shape.height() * shape.width(); p++) {
      System.arraycopy(
          source,
          (p + shape.width() - 1 - 2 * (p % shape.width())) * channels,
          target,
          p * channels,
          channels);
    }
  }

  @Override
  public SavedState state() {
    return SavedState.EMPTY
        .withNumbers(
            "shape",
            IntStream.of(size.height(), size.width(), size.columns())
                .asDoubleStream()
                .boxed()
                .toList())
        .withNumbers("scaling", List.of(scaling.mean(), scaling.sd()))
        .withTexts("traits", stretch ? List.of() : List.of("padded"));
  }

  @Override
  public String noun() {
    return "images";
  }

  @Override
  public boolean takes(Dataset data) {
    return data instanceof Images;
  }

  /** Images in class folders have their label as a target of any name. */
  @Override
  public Dataset adapt(Dataset data, List<String> inputs, List<String> targets) {
    Images images = (Images) data;
    Table table = images.table();
    return table.has(targets.get(0))
        ? ImageKind.under(edition, images)
        : images.with(
            table.with(
                Column.of(
                    targets.get(0),
                    IntStream.range(0, images.rows())
                        .mapToObj(row -> images.get(row).label())
                        .toArray(String[]::new))));
  }

  @Override
  public Optional<Shape> shape() {
    return Optional.of(size);
  }

  @Override
  public boolean isSpatial() {
    return true;
  }

  @Override
  public Optional<Scaling> byteScaling() {
    return Optional.of(scaling);
  }

  @Override
  public Features features(Dataset data, Listener listener) {
    if (!((Images) data).shape().equals(size)) {
      listener.note(
          "Converted the images to the model's "
              + size.width()
              + "x"
              + size.height()
              + " pixels with "
              + size.columns()
              + " channels.");
    }
    Images images = ((Images) data).convert(size, stretch);
    int[] sample = IntStream.range(0, Math.min(SAMPLE, images.rows())).toArray();
    if (sample.length > 0
        && IntStream.of(sample)
            .mapToObj(images::get)
            .allMatch(
                image ->
                    Math.abs(
                            scaling.encode(
                                IntStream.range(0, size.size())
                                    .mapToDouble(image::value)
                                    .average()
                                    .orElseThrow()))
                        > STRAY)) {
      throw new InputException(
          "The values of image %s lie far outside those of the training images; save all with the"
              + " same depth and scale.",
          images.get(0).name());
    }
    return (row, into) -> write(images.get(row), into);
  }

  @Override
  public Options reading() {
    return Options.DEFAULTS
        .with(Option.STRETCH, stretch)
        .with(Option.IMAGE_SIZE, List.of(size.width(), size.height(), size.columns()));
  }

  @Override
  public List<Augmentation> views(Options options) {
    return options.get(Option.MIRROR).orElse(false) ? List.of(ImageEncoding::mirror) : List.of();
  }

  @Override
  public Options settle(Options options, Trial trial, Listener listener) {
    return MirrorCheck.settle(options, trial, size, listener);
  }

  private void write(Images.Image image, double[] into) {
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
