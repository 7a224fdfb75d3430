package dev.dkm.network.trace;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.api.spi.learner.Schema;
import dev.dkm.engine.Program;
import java.util.function.Supplier;

/** What an input of a network's graph stands for. */
public sealed interface Leaf {
  /** A part of each example. */
  enum Data implements Leaf {
    FEATURES,
    TARGETS
  }

  /** A side column, by its place in {@link Schema#sides}. */
  record Side(int index) implements Leaf {}

  /** A parameter or saved state. */
  record Stored(String name) implements Leaf {}

  /** Numbers that a plugin's own code works out for each example. */
  non-sealed interface Computed extends Leaf {
    void fill(Rows batch, int example, double[] values);
  }

  /** A constant that is costly, and often not needed. */
  record Lazy(Supplier<Matrix> value) implements Leaf {}

  /** Standard normal draws. */
  record Noise(int key) implements Leaf {
    /** Fills an array, for an example or, with any fixed number in its place, for a whole step. */
    public void fill(KeyedRandom random, long stepKey, long example, double[] values, int count) {
      random.reset(KeyedRandom.key(KeyedRandom.key(stepKey, key), example));
      for (int i = 0; i < count; i++) {
        values[i] = random.nextGaussian();
      }
    }
  }

  default Expr expr(Shape shape) {
    return Program.input(this, shape);
  }

  static Leaf of(Expr leaf) {
    return (Leaf) leaf.node().attribute();
  }
}
