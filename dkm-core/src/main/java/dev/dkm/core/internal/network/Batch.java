package dev.dkm.core.internal.network;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Shape;
import dev.dkm.api.math.Sums;
import dev.dkm.api.spi.Augmentation;
import dev.dkm.core.internal.preprocess.ExampleSource;
import dev.dkm.core.internal.preprocess.Examples;
import dev.dkm.engine.Feed;
import dev.dkm.engine.KeyedRandom;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.random.RandomGenerator;

/**
 * Some rows of a data set, as the engine reads them.
 *
 * @param key identifies the seed and step; with a row's number it fixes that row's noise
 */
public record Batch(
    ExampleSource examples,
    int size,
    IntUnaryOperator rows,
    long key,
    List<Augmentation> augmentations)
    implements Feed {
  /** These rows as they are. */
  public static Batch of(Examples examples, int[] rows) {
    return new Batch(examples, rows.length, i -> rows[i], 0, List.of());
  }

  /** All rows as they are. */
  public static Batch of(Examples examples) {
    return new Batch(examples, examples.size(), i -> i, 0, List.of());
  }

  /**
   * Each example's row of a data matrix, as the rows of a shared one; those beyond the batch are 0.
   */
  public static Expr gather(Expr data, int rows) {
    return Sums.cross(Leaf.Data.PLACE.expr(Shape.row(rows)), data);
  }

  /** These images, each turned left to right. */
  public Batch mirrored() {
    return new Batch(examples, size, rows, key, List.of(Batch::mirror));
  }

  private static void mirror(
      Shape shape, double[] source, double[] target, RandomGenerator unused) {
    int channels = shape.columns();
    for (int p = 0; p < shape.height() * shape.width(); p++) {
      System.arraycopy(
          source,
          (p + shape.width() - 1 - 2 * (p % shape.width())) * channels,
          target,
          p * channels,
          channels);
    }
  }

  /** Each takes its place in the new batch. */
  @Override
  public Batch select(int[] chosen) {
    return new Batch(examples, chosen.length, i -> rows.applyAsInt(chosen[i]), key, augmentations);
  }

  @Override
  public void fill(Expr leaf, int example, double[] values, Scratch scratch) {
    int row = rows.applyAsInt(example);
    Leaf kind = Leaf.of(leaf);
    if (kind instanceof Leaf.Noise noise) {
      noise.fill(scratch.random, key, row, values, leaf.shape().size());
    } else if (kind == Leaf.Data.TARGETS) {
      examples.targets(row, values);
    } else if (kind == Leaf.Data.PLACE) {
      Arrays.fill(values, 0, leaf.columns(), 0);
      values[example] = 1;
    } else if (kind instanceof Leaf.Side side) {
      values[0] = examples.side(row, side.index());
    } else {
      examples.features(row, values);
      scratch.random.reset(KeyedRandom.key(key, row));
      for (int i = 0; i < augmentations.size(); i++) {
        System.arraycopy(values, 0, scratch.spare, 0, leaf.shape().size());
        augmentations.get(i).apply(leaf.shape(), scratch.spare, values, scratch.random);
      }
    }
  }
}
