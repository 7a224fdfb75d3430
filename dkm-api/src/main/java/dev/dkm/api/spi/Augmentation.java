package dev.dkm.api.spi;

import dev.dkm.api.math.Shape;
import java.util.random.RandomGenerator;

/** A random change to a training image that keeps its label. Threads share one instance. */
@FunctionalInterface
public interface Augmentation {
  /**
   * Writes a changed copy. Both arrays are laid out as [height, width, channels].
   *
   * @param random the only source of randomness that keeps training repeatable
   */
  void apply(Shape shape, double[] source, double[] target, RandomGenerator random);
}
