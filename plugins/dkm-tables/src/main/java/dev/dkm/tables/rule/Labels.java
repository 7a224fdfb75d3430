package dev.dkm.tables.rule;

import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Cells;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.input.TableRule;
import dev.dkm.tables.column.Spellings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Settles which of a text target's spellings are one class, and whether one that looks like a gap
 * is a class.
 */
final class Labels implements TableRule {
  /** The standard errors from which on the inputs tell some rows from the others. */
  private static final double SIGNIFICANT = 4;

  private static final Set<String> ANSWERS = Set.of("YES", "NO", "TRUE", "FALSE");

  @Override
  public int order() {
    return 30;
  }

  /** A trained model matches spellings itself. */
  @Override
  public Table screen(Case given) {
    Optional<ColumnText> target = text(given).filter(cells -> given.purpose() == Purpose.TRAINING);
    if (target.isEmpty()) {
      return given.table();
    }
    ColumnText cells = target.get();
    Multiset<String> counts =
        cells
            .labels()
            .filter(label -> !label.isEmpty())
            .map(ColumnText::key)
            .collect(ImmutableMultiset.toImmutableMultiset());
    Map<String, List<String>> classes =
        Multisets.copyHighestCountFirst(counts).elementSet().stream()
            .collect(Collectors.groupingBy(ColumnText::loose, TreeMap::new, Collectors.toList()));
    Map<String, String> usual = new HashMap<>();
    classes.forEach(
        (loose, spellings) -> {
          if (spellings.size() > 1
              && classes.size() > 1
              && (Spellings.isWord(loose)
                  || Neighbours.of(
                              given,
                              row -> spellings.indexOf(ColumnText.key(cells.label(row))),
                              spellings.size())
                          .likeness(label -> true)
                      < SIGNIFICANT)) {
            spellings.forEach(spelling -> usual.put(spelling, spellings.get(0)));
            given
                .listener()
                .note(
                    "In '"
                        + cells.name()
                        + "', "
                        + ColumnText.quoted(spellings)
                        + " are one class (--skip-rules labels keeps them apart).");
          }
        });
    return usual.isEmpty()
        ? given.table()
        : Cases.rewritten(
            given.table(),
            cells.name(),
            row -> Optional.ofNullable(usual.get(ColumnText.key(cells.label(row)))));
  }

  @Override
  public Options settle(Case given) {
    Optional<ColumnText> target = text(given);
    if (target.isEmpty()) {
      return Options.DEFAULTS;
    }
    ColumnText cells = target.get();
    Column column = given.table().column(cells.name());
    IntFunction<String> raw = row -> Cells.trim(column.text(row));
    List<String> gaps =
        IntStream.range(0, cells.size())
            .filter(row -> cells.label(row).isEmpty())
            .mapToObj(raw)
            .distinct()
            .toList();
    List<String> labels = cells.labels().filter(label -> !label.isEmpty()).distinct().toList();
    List<String> named = given.table().spelling().get(Option.MISSING).orElse(List.of());
    List<String> values = new ArrayList<>();
    for (String word : gaps) {
      if (!word.matches("\\p{L}+") || named.contains(word) || isGapAmongNumbers(given, word)) {
        continue;
      }
      if (isCode(word, labels)) {
        values.add(word);
        given
            .listener()
            .note(
                "In '"
                    + cells.name()
                    + "', "
                    + word
                    + " is read as a class, and no gap (--missing "
                    + word
                    + " changes it).");
      } else if (Neighbours.of(given, row -> raw.apply(row).equals(word) ? 1 : 0, 2)
              .likeness(label -> label == 1)
          > SIGNIFICANT) {
        throw new InputException(
            "In '%s', %s may be a gap, but its rows are alike, as those of a class are; give"
                + " --not-missing %s if it is a class, or else --missing %s.",
            cells.name(), word, word, word);
      }
    }
    return Cases.adding(given.options(), Option.NOT_MISSING, values);
  }

  /** Whether it is spelled as the other labels are, and those are short codes such as EU or Fe. */
  private static boolean isCode(String word, List<String> labels) {
    String shape =
        word.matches("\\p{Lu}+")
            ? "\\p{Lu}{2,5}"
            : word.matches("\\p{Lu}\\p{Ll}") ? "\\p{Lu}\\p{Ll}?" : "\\p{Ll}{2}";
    return word.length() == 2
        && labels.stream()
            .allMatch(
                label -> label.matches(shape) && !ANSWERS.contains(label.toUpperCase(Locale.ROOT)));
  }

  private static boolean isGapAmongNumbers(Case given, String word) {
    return given.inputs().stream()
        .filter(name -> Cases.isNumeric(given.cells(name)))
        .map(given.table()::column)
        .anyMatch(
            column ->
                IntStream.range(0, column.size())
                    .anyMatch(row -> Cells.trim(column.text(row)).equals(word)));
  }

  private static Optional<ColumnText> text(Case given) {
    return given.targets().stream()
        .filter(name -> given.targets().size() == 1)
        .map(given::cells)
        .filter(cells -> cells.interpreted().census().isText())
        .findFirst();
  }
}
