package dev.dkm.core.internal.preprocess;

import com.google.common.math.IntMath;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.learner.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Finds the rows of a table that are copies of others, as a join or a repeated export makes them.
 * Equal rows are no copies where the inputs are so coarse that rows also share them and differ in
 * the target, unless the whole table repeats.
 */
final class Copies {
  /** With fewer different rows, equal ones are to be expected. */
  private static final int FEWEST_ROWS = 20;

  /** Different inputs for each different row, from which on the inputs tell the rows apart. */
  private static final double TELLING = 0.95;

  private Copies() {}

  /** For each row, the first of its copies: itself if it has none. */
  static int[] originals(TrainingData prepared, Rows examples) {
    int[] originals = IntStream.range(0, examples.size()).toArray();
    if (!(prepared.data() instanceof Table table)) {
      return originals;
    }
    Encoder encoder = prepared.encoder();
    long[] inputs = inputHashes(table, encoder, examples);
    Map<Long, List<Integer>> equal = new HashMap<>();
    for (int row = 0; row < inputs.length; row++) {
      long hash = inputs[row];
      for (int target = 0; target < encoder.targets().names().size(); target++) {
        hash = mix(hash, examples.target(row, target));
      }
      equal.computeIfAbsent(hash, key -> new ArrayList<>(1)).add(row);
    }
    if (equal.size() < FEWEST_ROWS || equal.size() == inputs.length) {
      return originals;
    }
    int run =
        Arrays.stream(inputs).distinct().count() >= TELLING * equal.size()
            ? Integer.MAX_VALUE
            : equal.values().stream().mapToInt(List::size).reduce(0, IntMath::gcd);
    for (List<Integer> rows : equal.values()) {
      IntStream.range(0, rows.size())
          .forEach(i -> originals[rows.get(i)] = rows.get(i / run * run));
    }
    return originals;
  }

  /** Serial numbers are left out, whatever their column is called. */
  private static long[] inputHashes(Table table, Encoder encoder, Rows examples) {
    boolean[] serial = new boolean[encoder.features().size()];
    int at = 0;
    for (InputColumn input : encoder.columns()) {
      serial[at] =
          input.features().get(0).role() == Feature.Role.NUMBER
              && new ColumnText(table, input.name()).isSerial();
      at += input.width();
    }
    double[] features = new double[serial.length];
    long[] hashes = new long[examples.size()];
    for (int row = 0; row < hashes.length; row++) {
      examples.features(row, features);
      for (int j = 0; j < features.length; j++) {
        hashes[row] = serial[j] ? hashes[row] : mix(hashes[row], features[j]);
      }
      for (int side = 0; side < encoder.sides().size(); side++) {
        hashes[row] = mix(hashes[row], examples.side(row, side));
      }
    }
    return hashes;
  }

  private static long mix(long hash, double value) {
    return KeyedRandom.key(hash, Double.doubleToLongBits(value + 0.0));
  }
}
