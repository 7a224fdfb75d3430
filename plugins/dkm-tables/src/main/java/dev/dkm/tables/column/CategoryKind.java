package dev.dkm.tables.column;

import dev.dkm.api.Option;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.spi.input.Bag;
import dev.dkm.api.spi.input.ColumnKind;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.input.SavedState;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Categories: whatever no other kind takes, unless it looks like a name or an id. */
final class CategoryKind implements ColumnKind {
  private static final int FEW_CATEGORIES = 64;
  private static final int MOST_CATEGORIES = 1024;

  /** The cells that one column's indicators may take, once it has more than a few. */
  private static final int MOST_INDICATORS = 1 << 24;

  @Override
  public int suitability(ColumnText cells) {
    return LAST_RESORT;
  }

  @Override
  public Optional<Option<List<String>>> option() {
    return Optional.of(Option.CATEGORICAL);
  }

  @Override
  public Verdict fit(ColumnText cells, Request request) {
    ColumnText.Census census = request.asked() ? cells.census() : NumberKind.census(cells, false);
    Map<String, Long> counts =
        cells
            .labels()
            .collect(Collectors.groupingBy(ColumnText::key, TreeMap::new, Collectors.counting()));
    return fit(cells, request, census, request.edition() > 2 ? merged(counts) : counts);
  }

  /** Spellings that differ only in case or spaces are one category. */
  private static Map<String, Long> merged(Map<String, Long> counts) {
    Map<String, Long> merged = new TreeMap<>();
    counts.entrySet().stream()
        .collect(
            Collectors.groupingBy(
                entry ->
                    Spellings.isWord(ColumnText.loose(entry.getKey()))
                        ? ColumnText.loose(entry.getKey())
                        : entry.getKey()))
        .values()
        .forEach(
            alike ->
                merged.put(
                    Collections.max(alike, Map.Entry.comparingByValue()).getKey(),
                    alike.stream().mapToLong(Map.Entry::getValue).sum()));
    return merged;
  }

  private static Verdict fit(
      ColumnText cells, Request request, ColumnText.Census census, Map<String, Long> counts) {
    boolean asked = request.asked();
    if (counts.size() == 1) {
      return Verdict.leftOut("it is constant");
    }
    String mixed =
        census.numbers() > 0 && !asked
            ? "; "
                + (census.filled() - census.numbers())
                + " of its "
                + census.filled()
                + " filled cells are not numbers (--numeric shows where, and --missing names gaps)"
            : !asked && cells.isDeclaredText() && !cells.interpreted().census().isText()
                ? "; the file declares it as text (--numeric reads its numbers or dates)"
                : "";
    if (!asked
        && counts.size() > census.filled() / 2
        && (counts.size() > 10 || counts.size() == census.filled())) {
      return Verdict.leftOut("it looks like a name or an id (--categorical keeps it)" + mixed);
    }

    double rows = cells.size();
    List<String> ranked =
        counts.keySet().stream()
            .sorted(Comparator.comparing(key -> -counts.getOrDefault(key, 0L)))
            .toList();
    if (counts.size() > FEW_CATEGORIES
        && request.edition() > 2
        && !request.onKernel()
        && Bag.areReadUnder(request.options())) {
      return new Verdict(
          Optional.of(
              IndexedCategories.of(
                  cells.name(),
                  ranked,
                  ranked.stream().map(key -> counts.getOrDefault(key, 0L) / rows).toList())),
          counts.size() + " categories: " + ColumnText.quoted(ranked) + mixed,
          !mixed.isEmpty());
    }
    int most =
        request.edition() > 1
            ? (int) Math.max(FEW_CATEGORIES, Math.min(MOST_CATEGORIES, MOST_INDICATORS / rows))
            : FEW_CATEGORIES;
    List<String> common = ranked.stream().limit(most).sorted().toList();
    Set<String> rare = new TreeSet<>(counts.keySet());
    common.forEach(rare::remove);
    List<Double> shares =
        request.edition() > 1
            ? common.stream().map(key -> counts.getOrDefault(key, 0L) / rows).toList()
            : List.of();
    String what =
        counts.size()
            + " categories: "
            + ColumnText.quoted(common)
            + (rare.isEmpty() ? "" : "; the " + rare.size() + " rarest are merged")
            + mixed;
    return new Verdict(
        Optional.of(new CategoryColumn(cells.name(), common, rare, shares)),
        what,
        !mixed.isEmpty() || !rare.isEmpty());
  }

  @Override
  public InputColumn restore(String name, SavedState state) {
    return !state.texts("indexed").isEmpty()
        ? IndexedCategories.of(name, state.texts("indexed"), state.numbers("shares"))
        : new CategoryColumn(
            name,
            state.texts("categories"),
            new TreeSet<>(state.texts("rare")),
            state.numbers("shares"));
  }
}
