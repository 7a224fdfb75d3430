package dev.dkm.api.data;

import dev.dkm.api.math.Shape;

/** Resizes by averaging over areas. It avoids java.desktop, which services often lack. */
final class Resampler {
  private Resampler() {}

  static byte[] resample(byte[] pixels, Shape from, Shape to) {
    byte[] result = new byte[to.size()];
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
      result[at] = (byte) Math.round(sum / (tall * wide));
    }
    return result;
  }

  private static double overlap(int pixel, double start, double length) {
    return Math.min(pixel + 1, start + length) - Math.max(pixel, start);
  }

  private static double value(byte[] pixels, int at, int have, int want, int channel) {
    if (have > want) { // ITU-R BT.601 luma
      return 0.299 * (pixels[at] & 255)
          + 0.587 * (pixels[at + 1] & 255)
          + 0.114 * (pixels[at + 2] & 255);
    }
    return pixels[at + (have == want ? channel : 0)] & 255;
  }
}
