package dev.dkm.tables.rule;

import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multisets;
import dev.dkm.api.data.ColumnText;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * A column cut into a few levels: ranges of its numbers, or its commonest labels. It is enough for
 * a rough model that a rule can consult.
 *
 * @param count of the levels, of which 0 is for gaps and rare labels
 * @param ordered whether the others are ranges, in rising order
 */
record Bins(int count, boolean ordered, IntUnaryOperator level) {
  private static final int MOST = 32;

  /** Levels that each have so many of the sampled rows. */
  static Bins of(ColumnText cells, int[] sample, int each) {
    if (Cases.isNumeric(cells)) {
      double[] sorted =
          IntStream.of(sample)
              .mapToDouble(cells::number)
              .filter(Double::isFinite)
              .sorted()
              .toArray();
      int ranges = Math.min(MOST, sorted.length / each);
      double[] cuts =
          IntStream.range(1, ranges)
              .mapToDouble(k -> sorted[k * sorted.length / ranges - 1])
              .distinct()
              .toArray();
      return new Bins(
          cuts.length + 2,
          true,
          row -> {
            double value = cells.number(row);
            int found = Arrays.binarySearch(cuts, value);
            return Double.isNaN(value) ? 0 : 1 + (found < 0 ? ~found : found);
          });
    }
    Map<String, Integer> levels = new HashMap<>();
    Multisets.copyHighestCountFirst(
            IntStream.of(sample)
                .mapToObj(cells::label)
                .collect(ImmutableMultiset.toImmutableMultiset()))
        .entrySet()
        .stream()
        .filter(label -> 2 * label.getCount() >= each)
        .limit(4 * MOST)
        .forEach(label -> levels.put(label.getElement(), levels.size() + 1));
    return new Bins(levels.size() + 1, false, row -> levels.getOrDefault(cells.label(row), 0));
  }

  int[] at(int[] rows) {
    return IntStream.of(rows).map(level).toArray();
  }
}
