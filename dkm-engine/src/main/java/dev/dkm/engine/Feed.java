package dev.dkm.engine;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.KeyedRandom;

/** The examples of one batch. Threads read it at once. */
public interface Feed {
  /** A batch for programs that read no data. */
  Feed EMPTY =
      new Feed() {
        @Override
        public int size() {
          return 0;
        }

        @Override
        public void fill(Expr leaf, int example, double[] values, Scratch scratch) {
          throw new IndexOutOfBoundsException(example);
        }
      };

  /** What one thread may reuse between examples. */
  final class Scratch {
    public final KeyedRandom random = new KeyedRandom();
    public final double[] spare;

    public Scratch(int size) {
      spare = new double[size];
    }
  }

  int size();

  /** Some of these examples. */
  default Feed select(int[] examples) {
    Feed all = this;
    return new Feed() {
      @Override
      public int size() {
        return examples.length;
      }

      @Override
      public void fill(Expr leaf, int example, double[] values, Scratch scratch) {
        all.fill(leaf, examples[example], values, scratch);
      }
    };
  }

  /** Writes one example's value of a data leaf, position by position. */
  void fill(Expr leaf, int example, double[] values, Scratch scratch);
}
