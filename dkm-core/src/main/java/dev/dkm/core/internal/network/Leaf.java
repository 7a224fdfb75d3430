package dev.dkm.core.internal.network;

import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Op;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Shape;
import dev.dkm.core.internal.engine.KeyedRandom;

/** What an input of a network's graph stands for. */
public sealed interface Leaf {
  /** A part of each example. */
  enum Data implements Leaf {
    FEATURES,
    TARGETS,
    KNOWN_NOISE
  }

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
    return Node.with(Op.INPUT, shape, this);
  }

  static Leaf of(Expr leaf) {
    return (Leaf) leaf.node().attribute();
  }
}
