package dev.dkm.api.data;

import dev.dkm.api.math.Shape;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Resizes by averaging over areas. It avoids java.desktop, which services often lack. */
final class Resampler {
  private Resampler() {}

  static Images.Image resample(Images.Image image, Shape from, Shape to, boolean stretch) {
    double zoom =
        Math.min((double) to.height() / from.height(), (double) to.width() / from.width());
    Shape inner =
        stretch
            ? to
            : Shape.image(
                (int) Math.max(1, Math.round(zoom * from.height())),
                (int) Math.max(1, Math.round(zoom * from.width())),
                to.columns());
    double[] coarse = padded(resample(at -> image.pixels()[at] & 255, from, inner), inner, to);
    double[] precise =
        image.fine().length == 0
            ? new double[0]
            : padded(resample(image::value, from, inner), inner, to);
    byte[] pixels = new byte[coarse.length];
    float[] fine = new float[precise.length];
    for (int i = 0; i < pixels.length; i++) {
      pixels[i] = (byte) Math.round(coarse[i]);
    }
    for (int i = 0; i < fine.length; i++) {
      fine[i] = (float) precise[i];
    }
    return new Images.Image(image.name(), image.label(), pixels, fine);
  }

  private static double[] resample(IntToDoubleFunction pixels, Shape from, Shape to) {
    double[] result = new double[to.size()];
    double tall = (double) from.height() / to.height();
    double wide = (double) from.width() / to.width();
    for (int at = 0; at < result.length; at++) {
      int position = at / to.columns();
      double top = Math.floorDiv(position, to.width()) * tall;
      double left = (position % to.width()) * wide;
      double sum = 0;
      for (int y = (int) top; y < Math.min(top + tall, from.height()); y++) {
        for (int x = (int) left; x < Math.min(left + wide, from.width()); x++) {
          double area = overlap(y, top, tall) * overlap(x, left, wide);
          sum +=
              area
                  * value(
                      pixels,
                      (y * from.width() + x) * from.columns(),
                      from.columns(),
                      to.columns(),
                      at % to.columns());
        }
      }
      result[at] = sum / (tall * wide);
    }
    return result;
  }

  private static double overlap(int pixel, double start, double length) {
    return Math.min(pixel + 1, start + length) - Math.max(pixel, start);
  }

  private static double value(IntToDoubleFunction pixels, int at, int have, int want, int channel) {
    if (have > want) { // ITU-R BT.601 luma
      return 0.299 * pixels.applyAsDouble(at)
          + 0.587 * pixels.applyAsDouble(at + 1)
          + 0.114 * pixels.applyAsDouble(at + 2);
    }
    return pixels.applyAsDouble(at + (have == want ? channel : 0));
  }

  private static double[] padded(double[] pixels, Shape from, Shape to) {
    if (from.equals(to)) {
      return pixels;
    }
    int channels = to.columns();
    int[] border =
        IntStream.range(0, from.height() * from.width())
            .filter(
                p ->
                    p < from.width()
                        || p / from.width() == from.height() - 1
                        || (p + 1) % from.width() < 2)
            .toArray();
    double[] colour =
        IntStream.range(0, channels)
            .mapToDouble(
                c ->
                    IntStream.of(border)
                        .mapToDouble(p -> pixels[p * channels + c])
                        .average()
                        .orElseThrow())
            .toArray();
    double[] field =
        IntStream.range(0, to.size()).mapToDouble(at -> colour[at % channels]).toArray();
    int corner = (to.height() - from.height()) / 2 * to.width() + (to.width() - from.width()) / 2;
    for (int y = 0; y < from.height(); y++) {
      System.arraycopy(
          pixels,
          y * from.width() * channels,
          field,
          (corner + y * to.width()) * channels,
          from.width() * channels);
    }
    return field;
  }
}
