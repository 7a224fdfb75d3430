package dev.dkm.conv;

import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Augmentation;
import java.util.random.RandomGenerator;

/**
 * Shifts an image by up to {@code crop} pixels, reflecting at the edges, and mirrors half of them.
 */
record CropFlip(int crop, boolean flip) implements Augmentation {
  @Override
  public void apply(Shape shape, double[] source, double[] target, RandomGenerator random) {
    int down = random.nextInt(-crop, crop + 1);
    int across = random.nextInt(-crop, crop + 1);
    boolean mirror = flip && random.nextBoolean();
    int width = shape.width();
    int channels = shape.columns();
    for (int y = 0, to = 0; y < shape.height(); y++) {
      int line = reflect(y + down, shape.height()) * width;
      for (int x = 0; x < width; x++) {
        int from = (line + reflect((mirror ? width - 1 - x : x) + across, width)) * channels;
        for (int c = 0; c < channels; c++) {
          target[to++] = source[from + c];
        }
      }
    }
  }

  private static int reflect(int at, int extent) {
    return Math.max(0, Math.min(Math.abs(at), 2 * (extent - 1) - Math.abs(at)));
  }
}
