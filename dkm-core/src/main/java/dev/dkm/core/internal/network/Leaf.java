package dev.dkm.core.internal.network;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Shape;
import dev.dkm.engine.KeyedRandom;
import dev.dkm.engine.Program;

/** What an input of a network's graph stands for. */
public sealed interface Leaf {
  /** A part of each example. */
  enum Data implements Leaf {
    FEATURES,
    TARGETS,
    /** One-hot: the example's place in its batch. */
    PLACE
  }

  /** A side column, by its place in {@link Architecture#sideColumns}. */
  record Side(int index) implements Leaf {}

  /** A parameter or saved state. */
  record Stored(String name) implements Leaf {}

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
