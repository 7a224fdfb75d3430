package dev.dkm.conv;

import dev.dkm.api.InputException;
import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Windows;
import dev.dkm.api.spi.Settings;

/** The settings that patch input and convolution share. */
record ConvSettings(int inducing, int size, int stride) {
  static ConvSettings of(Settings settings) {
    int size = settings.integer("size", 3, 1, 31);
    if (size % 2 == 0) {
      throw new InputException("The size is %d; use an odd one.", size);
    }
    return new ConvSettings(
        settings.integer("inducing", 16, 1, 4096), size, settings.integer("stride", 1, 1, 16));
  }

  int taps() {
    return size * size;
  }

  /** Correlates for the cross block, and takes window means for the diagonal. */
  Blocks slide(Expr ii, Expr image, Expr filters, Expr diagonal) {
    return new Blocks(
        ii, Windows.convolve(image, filters, size, stride), Windows.mean(diagonal, size, stride));
  }
}
