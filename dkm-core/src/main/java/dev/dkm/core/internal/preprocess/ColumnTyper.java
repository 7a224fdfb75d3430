package dev.dkm.core.internal.preprocess;

import dev.dkm.engine.graph.Graphs;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Decides from the training rows how a column is read, or why it is left out. */
final class ColumnTyper {
  private static final double MOST_TEXT_SHARE = 0.05;
  private static final int MOST_CATEGORIES = 64;
  private static final Pattern ID_NAME =
      Pattern.compile(
          "(?i:|id|index|idx|row|no\\.?|#|row ?(names?|number)|unnamed:? ?\\d*|.*[ _.-]id|id["
              + " _.-].*)|.*[a-z](Id|ID)");

  /** An input, or none; either way with the reason in words. */
  record Verdict(Optional<InputColumn> input, String description, boolean surprising) {}

  private ColumnTyper() {}

  static boolean isMostly(int count, ColumnText.Census census) {
    return census.filled() - count <= MOST_TEXT_SHARE * census.filled();
  }

  static Verdict judge(ColumnText column, boolean categorical, boolean numeric) {
    ColumnText.Census census = column.census();
    if (census.filled() == 0) {
      return dropped("it is empty");
    }
    if (numeric || (!categorical && isMostly(census.numbers(), census))) {
      double[] values = column.numbers();
      if (!numeric
          && ID_NAME.matcher(column.name()).matches()
          && Arrays.stream(values).filter(value -> value == Math.rint(value)).distinct().count()
              == values.length) {
        return dropped("it looks like an id (--numeric keeps it)");
      }
      return scaled(column, InputColumn.Kind.NUMBER, values, census);
    }
    if (!categorical && isMostly(census.dates(), census)) {
      boolean dayFirst = column.isDayFirst();
      return scaled(
          column,
          dayFirst ? InputColumn.Kind.DATE_DAY_FIRST : InputColumn.Kind.DATE_MONTH_FIRST,
          column.days(dayFirst),
          census);
    }
    return categories(column, census, categorical);
  }

  private static Verdict scaled(
      ColumnText column, InputColumn.Kind kind, double[] values, ColumnText.Census census) {
    Scaling scaling = Scaling.of(values);
    int gaps = values.length - census.filled();
    if (scaling.sd() == 0 && gaps == 0) {
      return dropped("it is constant");
    }
    InputColumn input =
        new InputColumn(
            column.name(),
            kind,
            scaling.sd() > 0 ? scaling : new Scaling(scaling.mean(), 1),
            gaps > 0,
            List.of(),
            Set.of());
    String what =
        kind == InputColumn.Kind.NUMBER
            ? String.format(Locale.ROOT, "number, mean %.4g, sd %.4g", scaling.mean(), scaling.sd())
            : "date, around " + LocalDate.ofEpochDay((long) scaling.mean());
    return new Verdict(Optional.of(input), what + (gaps > 0 ? ", " + gaps + " gaps" : ""), false);
  }

  private static Verdict categories(ColumnText column, ColumnText.Census census, boolean asked) {
    Map<String, Long> counts =
        column
            .labels()
            .collect(Collectors.groupingBy(ColumnText::key, TreeMap::new, Collectors.counting()));
    if (counts.size() == 1) {
      return dropped("it is constant");
    }
    String mixed =
        census.numbers() > 0 && !asked
            ? "; "
                + (census.filled() - census.numbers())
                + " of its "
                + census.filled()
                + " filled cells are not numbers (--numeric shows where)"
            : "";
    if (!asked
        && counts.size() > census.filled() / 2
        && (counts.size() > 10 || counts.size() == census.filled())) {
      return dropped("it looks like a name or an id (--categorical keeps it)" + mixed);
    }
    List<String> common =
        counts.keySet().stream()
            .sorted(Comparator.comparing(key -> -Graphs.at(counts, key)))
            .limit(MOST_CATEGORIES)
            .sorted()
            .toList();
    Set<String> rare = new TreeSet<>(counts.keySet());
    common.forEach(rare::remove);
    String what =
        counts.size()
            + " categories: "
            + Phrases.list(common)
            + (rare.isEmpty() ? "" : "; the " + rare.size() + " rarest are merged")
            + mixed;
    return new Verdict(
        Optional.of(
            new InputColumn(
                column.name(), InputColumn.Kind.CATEGORY, Scaling.NONE, false, common, rare)),
        what,
        !mixed.isEmpty() || !rare.isEmpty());
  }

  private static Verdict dropped(String reason) {
    return new Verdict(Optional.empty(), "left out: " + reason, true);
  }
}
