package dev.dkm.api.spi;

import dev.dkm.api.math.Matrix;
import java.util.random.RandomGenerator;

/** Chooses where the inducing inputs start. */
@FunctionalInterface
public interface InducingSelector {
  /** Picks {@code count} distinct points, given more distinct candidates than that, a row each. */
  Matrix select(Matrix candidates, int count, RandomGenerator random);
}
