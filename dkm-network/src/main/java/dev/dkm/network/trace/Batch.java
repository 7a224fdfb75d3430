package dev.dkm.network.trace;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.spi.Augmentation;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.engine.Feed;
import java.util.List;

/**
 * Some rows, as the engine reads them.
 *
 * @param key identifies the seed and step; with a row's id it fixes that row's noise
 */
public record Batch(Rows rows, long key, List<Augmentation> augmentations) implements Feed {
  /** These rows as they are. */
  public static Batch of(Rows rows) {
    return new Batch(rows, 0, List.of());
  }

  @Override
  public int size() {
    return rows.size();
  }

  @Override
  public void fill(Expr leaf, int example, double[] values, Scratch scratch) {
    Leaf kind = Leaf.of(leaf);
    if (kind instanceof Leaf.Noise noise) {
      noise.fill(scratch.random, key, rows.id(example), values, leaf.shape().size());
    } else if (kind == Leaf.Data.TARGETS) {
      rows.targets(example, values);

    } else if (kind instanceof Leaf.Side side) {
      values[0] = rows.side(example, side.index());
    } else if (kind instanceof Leaf.Computed computed) {
      computed.fill(rows, example, values);
    } else {
      rows.features(example, values);
      scratch.random.reset(KeyedRandom.key(key, rows.id(example)));
      for (int i = 0; i < augmentations.size(); i++) {
        System.arraycopy(values, 0, scratch.spare, 0, leaf.shape().size());
        augmentations.get(i).apply(leaf.shape(), scratch.spare, values, scratch.random);
      }
    }
  }
}
