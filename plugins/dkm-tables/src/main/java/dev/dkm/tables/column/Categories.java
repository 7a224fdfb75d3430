package dev.dkm.tables.column;

import com.google.common.base.Suppliers;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import dev.dkm.api.Listener;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.spi.input.RawValues;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds a label among a column's categories. */
final class Categories {
  private final RawValues exact;
  private final Supplier<ListMultimap<String, String>> alike;

  Categories(RawValues exact) {
    this.exact = exact;
    this.alike = Suppliers.memoize(() -> Multimaps.index(exact, Categories::loose));
  }

  RawValues all() {
    return exact;
  }

  /**
   * A category's place, or -1. One that differs only in case or spaces matches if no other does.
   */
  int place(String key) {
    int place = exact.place(key);
    if (place >= 0) {
      return place;
    }
    List<String> found = alike.get().get(loose(key));
    return found.size() == 1 ? exact.place(found.get(0)) : -1;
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

  /** A spreadsheet also strips a code's leading zeros. */
  private static String loose(String key) {
    return ColumnText.loose(key).replaceFirst("^0+(?=\\d+$)", "");
  }

  private static String where(ColumnText cells, Set<String> keys) {
    int[] found =
        IntStream.range(0, cells.size())
            .filter(row -> keys.contains(ColumnText.key(cells.label(row))))
            .toArray();
    return ColumnText.quoted(keys) + " in " + found.length + " rows" + cells.first(found[0]);
  }
}
