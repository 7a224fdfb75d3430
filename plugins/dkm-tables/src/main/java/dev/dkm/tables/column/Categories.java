package dev.dkm.tables.column;

import com.google.common.collect.Sets;
import dev.dkm.api.Listener;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.spi.input.RawValues;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds a label among a column's categories. */
final class Categories {
  private final RawValues exact;

  Categories(RawValues exact) {
    this.exact = exact;
  }

  RawValues all() {
    return exact;
  }

  /** A category's place, or -1. */
  int place(String key) {
    return exact.loosePlace(key);
  }

  /** Tells the user of the labels that were respelled, and of those that training never saw. */
  void report(ColumnText cells, Predicate<String> isRare, Listener listener) {
    Map<Boolean, Set<String>> others =
        cells
            .labels()
            .distinct()
            .map(ColumnText::key)
            .filter(key -> exact.place(key) < 0 && !isRare.test(key))
            .collect(
                Collectors.partitioningBy(
                    key -> place(key) >= 0, Collectors.toCollection(LinkedHashSet::new)));
    Set<String> respelled = others.getOrDefault(true, Set.of());
    Set<String> unknown = Sets.difference(others.getOrDefault(false, Set.of()), Set.of(""));
    if (!respelled.isEmpty()) {
      listener.note(
          "Column '"
              + cells.name()
              + "' has "
              + where(cells, respelled)
              + ", read as the training categories that differ only in case, spaces or leading"
              + " zeros.");
    }
    if (!unknown.isEmpty()) {
      listener.warning(
          "Column '"
              + cells.name()
              + "' has values that training never saw, which count as unknown: "
              + where(cells, unknown)
              + ".");
    }
  }

  private static String where(ColumnText cells, Set<String> keys) {
    int[] found =
        IntStream.range(0, cells.size())
            .filter(row -> keys.contains(ColumnText.key(cells.label(row))))
            .toArray();
    return ColumnText.quoted(keys) + " in " + ColumnText.rows(found.length) + cells.first(found[0]);
  }
}
