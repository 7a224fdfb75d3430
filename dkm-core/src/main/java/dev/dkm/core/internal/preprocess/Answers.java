package dev.dkm.core.internal.preprocess;

import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Cells;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What shapes a model's answers, and has no part in its training.
 *
 * @param floors by target, the least that is predicted
 * @param ceilings the most
 * @param balance for each class, what its probability is multiplied by when a label is chosen; or
 *     none
 */
public record Answers(
    Map<String, Double> floors, Map<String, Double> ceilings, List<Double> balance) {
  public static final Answers PLAIN = new Answers(Map.of(), Map.of(), List.of());

  static Answers of(List<String> targets, Options options, List<Double> balance) {
    List<String> ranges =
        options.get(Option.TARGET_RANGE).orElse(Collections.nCopies(targets.size(), ":"));
    List<Map<String, Double>> ends = List.of(new TreeMap<>(), new TreeMap<>());
    for (int t = 0; t < targets.size(); t++) {
      String[] texts =
          ranges.size() == targets.size() ? ranges.get(t).split(":", -1) : new String[0];
      double[] values = Stream.of(texts).mapToDouble(text -> Cells.number(text, false)).toArray();
      if (texts.length != 2
          || values[0] >= values[1]
          || IntStream.of(0, 1)
              .anyMatch(end -> Double.isNaN(values[end]) != texts[end].isEmpty())) {
        throw new InputException(
            "--target-range is %s; give LOW:HIGH for each target, such as 0:100 or 0:.",
            String.join(",", ranges));
      }
      for (int end = 0; end < 2; end++) {
        if (!texts[end].isEmpty()) {
          ends.get(end).put(targets.get(t), values[end]);
        }
      }
    }
    return new Answers(ends.get(0), ends.get(1), balance);
  }

  public Range<Double> range(String target) {
    return Range.closed(
        floors.getOrDefault(target, Double.NEGATIVE_INFINITY),
        ceilings.getOrDefault(target, Double.POSITIVE_INFINITY));
  }

  /** Without the ends that some rows lie beyond. */
  Answers admitting(Table table) {
    Function<String, DoubleStream> values =
        target -> Arrays.stream(new ColumnText(table, target).numbers());
    return new Answers(
        new TreeMap<>(
            Maps.filterEntries(
                floors, end -> values.apply(end.getKey()).noneMatch(y -> y < end.getValue()))),
        new TreeMap<>(
            Maps.filterEntries(
                ceilings, end -> values.apply(end.getKey()).noneMatch(y -> y > end.getValue()))),
        balance);
  }
}
