package dev.dkm.cli;

import dev.dkm.api.data.Images;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.jspecify.annotations.Nullable;

/** Small images as data URIs. */
final class Thumbnails {
  private static final int LONGEST_SIDE = 64;
  private static final int MOST_PATCHES = 64;

  private Thumbnails() {}

  /** The first image; of unusual channels, the first one in grey. */
  static String of(Images images) {
    Shape full = images.shape();
    int shrink = (Math.max(full.height(), full.width()) - 1) / LONGEST_SIDE + 1;
    Shape shape =
        Shape.image(
            Math.max(1, full.height() / shrink),
            Math.max(1, full.width() / shrink),
            full.columns());
    Images.Image first = images.convert(shape).get(0);
    // Values of more than 8 bits may fill any range, so they are shown at full contrast.
    DoubleSummaryStatistics range =
        (first.fine().length == 0
                ? DoubleStream.of(0, 1)
                : IntStream.range(0, shape.size()).mapToDouble(first::value))
            .summaryStatistics();
    BufferedImage image =
        new BufferedImage(shape.width(), shape.height(), BufferedImage.TYPE_INT_RGB);
    for (int p = 0; p < shape.width() * shape.height(); p++) {
      for (int c = 0; c < 3; c++) {
        image
            .getRaster()
            .setSample(
                p % shape.width(),
                p / shape.width(),
                c,
                (int)
                    Math.round(
                        255
                            * (first.value(p * shape.columns() + (shape.columns() == 3 ? c : 0))
                                - range.getMin())
                            / (range.getMax() - range.getMin())));
      }
    }
    try {
      ByteArrayOutputStream png = new ByteArrayOutputStream();
      ImageIO.write(image, "png", png);
      return "data:image/png;base64," + Base64.getEncoder().encodeToString(png.toByteArray());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Each patch at full contrast, with zero as mid grey; none if the model has no patches of so many
   * channels.
   */
  static List<String> patches(@Nullable Matrix patches, int channels) {
    int side = patches == null ? 0 : (int) Math.sqrt((double) patches.columns() / channels);
    if (patches == null || side * side * channels != patches.columns()) {
      return List.of();
    }
    return IntStream.range(0, Math.min(MOST_PATCHES, patches.rows()))
        .mapToObj(patches::row)
        .map(
            patch -> {
              double largest = DoubleStream.of(patch).map(Math::abs).max().orElse(1);
              byte[] pixels = new byte[patch.length];
              for (int i = 0; i < pixels.length; i++) {
                pixels[i] = (byte) Math.round(127.5 * (1 + patch[i] / largest));
              }
              return of(
                  new Images(
                      Shape.image(side, side, channels),
                      List.of(new Images.Image("", "", pixels))));
            })
        .toList();
  }
}
