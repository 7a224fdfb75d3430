package dev.dkm.data;

import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.IndexColorModel;
import java.awt.image.Raster;
import java.util.stream.IntStream;

/**
 * A decoded image's values, of any depth, number type and colour space, as grey or colour on white.
 */
final class Pixels {
  /** White in whole numbers of over 16 bits, which are counts with no white of their own. */
  private static final double WHITE_16 = 65_535;

  private final BufferedImage image;
  private final ColorModel model;
  private final Raster raster;
  private final int channels;

  /**
   * Whether the samples are grey or red, green and blue as they stand. getRGB would brighten grey,
   * which it takes to be linear.
   */
  private final boolean direct;

  private final boolean transparent;

  /** If it is opaque, a band that passes for alpha is not read. */
  Pixels(BufferedImage image, int channels, boolean opaque) {
    this.transparent = image.getColorModel().hasAlpha() && !opaque;
    this.image = image;
    this.model = image.getColorModel();
    this.raster = image.getRaster();
    this.channels = channels;
    this.direct =
        model.getColorSpace().getType() == ColorSpace.TYPE_GRAY
            || (isDeep(model) && model.getColorSpace().getType() == ColorSpace.TYPE_RGB);
  }

  static boolean isDeep(ColorModel model) {
    return model.getComponentSize(0) > Byte.SIZE;
  }

  static boolean isFloating(ColorModel model) {
    return model.getTransferType() == DataBuffer.TYPE_FLOAT
        || model.getTransferType() == DataBuffer.TYPE_DOUBLE;
  }

  static boolean isGrey(ColorModel model) {
    if (model instanceof IndexColorModel palette) {
      return IntStream.range(0, palette.getMapSize())
          .allMatch(
              i ->
                  palette.getRed(i) == palette.getGreen(i)
                      && palette.getRed(i) == palette.getBlue(i));
    }
    return model.getColorSpace().getType() == ColorSpace.TYPE_GRAY;
  }

  /** Writes one pixel in 8 bits, and in full if {@code fine} is not empty. */
  void copy(int x, int y, byte[] pixels, float[] fine, int at) {
    boolean grey = model.getColorSpace().getType() == ColorSpace.TYPE_GRAY;
    boolean sampled = grey || (direct && !isUnsigned());
    int argb = sampled ? 0 : image.getRGB(x, y);
    int alphaBand = model.getNumColorComponents();
    int alpha = !transparent ? 255 : sampled ? coarse(x, y, alphaBand) : argb >>> 24;
    for (int c = 0; c < channels; c++) {
      int band = grey ? 0 : c;
      int value = sampled ? coarse(x, y, band) : (argb >> (8 * (channels - 1 - c))) & 255;
      pixels[at + c] = (byte) (value * alpha / 255 + 255 - alpha);
      if (fine.length > 0) {
        double opacity = direct && transparent ? unit(x, y, alphaBand) : alpha / 255.0;
        fine[at + c] =
            (float) ((direct ? unit(x, y, band) : value / 255.0) * opacity + (1 - opacity));
      }
    }
  }

  private boolean isUnsigned() {
    return model.getTransferType() == DataBuffer.TYPE_BYTE
        || model.getTransferType() == DataBuffer.TYPE_USHORT;
  }

  private int coarse(int x, int y, int band) {
    int extra = model.getComponentSize(band) - Byte.SIZE;
    return isUnsigned() && extra >= 0
        ? raster.getSample(x, y, band) >> extra
        : (int) Math.round(255 * Math.max(0, Math.min(1, unit(x, y, band))));
  }

  private double unit(int x, int y, int band) {
    double sample = raster.getSampleDouble(x, y, band);
    if (isFloating(model)) {
      return sample;
    }
    return sample / (isUnsigned() ? (1 << model.getComponentSize(band)) - 1 : WHITE_16);
  }
}
