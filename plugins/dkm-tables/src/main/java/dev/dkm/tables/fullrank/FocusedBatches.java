package dev.dkm.tables.fullrank;

import dev.dkm.api.Task;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.api.spi.learner.Schema;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Chooses the later batches of a full-rank model by the kernel that it has learned so far. A random
 * batch is much sparser than the table, and teaches a kernel for that sparseness. So a regression's
 * batch is a few neighbourhoods, and a classifier's leans to the rows whose neighbours disagree. No
 * row is chosen by its own target, which would bias the likelihood.
 */
final class FocusedBatches {

  private static final int BATCHES = 64;
  private static final int NEIGHBOURHOODS = 4;
  private static final int NEIGHBOURS = 8;

  /** The most rows that vote on the others' classes. */
  private static final int VOTERS = 2048;

  /** The most distances that are held at once. */
  private static final int MOST_PAIRS = 1 << 23;

  /** The chance of a row whose neighbours agree, where that of the others is up to 1 more. */
  private static final double LEAST_DOUBT = 0.02;

  private final int rows;
  private final int landmarks;
  private final double[] cross;
  private final double[] own;

  /** Measures from each row to the first few. */
  private FocusedBatches(LearnedKernel kernel, Rows pool, int landmarks) {
    List<double[]> blocks =
        kernel.evaluate(
            pool.slice(0, landmarks), output -> List.of(output.top().ti(), output.top().t()), pool);
    this.rows = pool.size();
    this.landmarks = landmarks;
    this.cross = blocks.get(0);
    this.own = blocks.get(1);
  }

  /** A batch in each row, as places among all the rows. */
  static Matrix of(LearnedKernel kernel, Schema schema, Rows all, int batch, long seed) {
    boolean numbers = schema.task() == Task.REGRESSION;
    int landmarks = Math.min(all.size(), numbers ? BATCHES * NEIGHBOURHOODS : VOTERS);
    KeyedRandom random = KeyedRandom.of(seed, "focus");
    int[] places =
        IntStream.of(random.permutation(all.size())).limit(MOST_PAIRS / landmarks).toArray();
    Rows pool = all.select(places);
    FocusedBatches focus = new FocusedBatches(kernel, pool, landmarks);
    IntFunction<int[]> chosen =
        numbers
            ? index -> focus.neighbourhoods(index, batch)
            : focus.doubtful(LearnedKernel.indicators(pool, schema.outputs()), batch, random);
    return Matrix.of(
        IntStream.range(0, BATCHES)
            .mapToObj(chosen)
            .map(taken -> IntStream.of(taken).mapToDouble(row -> places[row]).toArray())
            .toArray(double[][]::new));
  }

  private int[] neighbourhoods(int index, int batch) {
    boolean[] taken = new boolean[rows];
    for (int k = 0; k < NEIGHBOURHOODS; k++) {
      int centre = (index * NEIGHBOURHOODS + k) % landmarks;
      for (int near :
          least(
              (batch + k) / NEIGHBOURHOODS,
              rows,
              row -> taken[row] ? Double.POSITIVE_INFINITY : distance(row, centre))) {
        taken[near] = true;
      }
    }
    return IntStream.range(0, rows).filter(row -> taken[row]).toArray();
  }

  /** Draws without replacement, as the first arrivals of a race at each row's rate. */
  private IntFunction<int[]> doubtful(Matrix oneHot, int batch, KeyedRandom random) {
    double[] rates =
        IntStream.range(0, rows)
            .mapToDouble(row -> LEAST_DOUBT + disagreement(row, oneHot))
            .toArray();
    return index ->
        least(batch, rows, row -> -StrictMath.log(1 - random.nextDouble()) / rates[row]);
  }

  /** The chance that two of a row's neighbours differ in class. */
  private double disagreement(int row, Matrix oneHot) {
    int[] near =
        least(
            Math.min(NEIGHBOURS, landmarks - 1),
            landmarks,
            other -> other == row ? Double.POSITIVE_INFINITY : distance(row, other));
    double[] shares = new double[oneHot.columns()];
    for (int other : near) {
      Arrays.setAll(shares, c -> shares[c] + oneHot.get(other, c) / near.length);
    }
    return 1 - Arrays.stream(shares).map(share -> share * share).sum();
  }

  private double distance(int row, int landmark) {
    return own[row] + own[landmark] - 2 * cross[row * landmarks + landmark];
  }

  /** So many of the numbers below a bound, with the least keys. Each key is asked for once. */
  private static int[] least(int count, int bound, IntToDoubleFunction keys) {
    int[] best = new int[count + 1];
    double[] values = new double[count + 1];
    for (int i = 0; i < bound; i++) {
      double value = keys.applyAsDouble(i);
      int at = Math.min(i, count);
      for (; at > 0 && value < values[at - 1]; at--) {
        values[at] = values[at - 1];
        best[at] = best[at - 1];
      }
      values[at] = value;
      best[at] = i;
    }
    return Arrays.copyOf(best, count);
  }
}
