package dev.dkm.core.internal.preprocess;

import dev.dkm.api.Listener;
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
  private static final int FEW_CODES = 10;
  private static final int FEW_CATEGORIES = 64;
  private static final int MOST_CATEGORIES = 1024;

  /** The cells that one column's indicators may take, once it has more than a few. */
  private static final int MOST_INDICATORS = 1 << 24;

  private static final Pattern ID_NAME =
      Pattern.compile(
          "(?i:|id|index|idx|row|no\\.?|#|row ?(names?|number)|unnamed:? ?\\d*|.*[ _.-]id|id["
              + " _.-].*)|.*[a-z](Id|ID)");

  /** An input, or none; either way with the reason in words. */
  record Verdict(Optional<InputColumn> input, String description, boolean surprising) {}

  private final Rules rules;
  private final Listener listener;

  /**
   * Whether a kernel is on the column, which must then keep its own values even if they are
   * constant or wild.
   */
  private final boolean verbatim;

  ColumnTyper(Rules rules, boolean verbatim, Listener listener) {
    this.verbatim = verbatim;
    this.rules = rules;
    this.listener = listener;
  }

  /** Whether every row has a whole number of its own. */
  static boolean isSerial(double[] values) {
    return Arrays.stream(values).allMatch(value -> value == Math.rint(value))
        && Arrays.stream(values).distinct().count() == values.length;
  }

  static boolean isMostly(int count, ColumnText.Census census) {
    return census.filled() - count <= MOST_TEXT_SHARE * census.filled();
  }

  Verdict judge(ColumnText column, boolean categorical, boolean numeric, boolean kept) {
    ColumnText.Census all = column.census();
    // Among a few codes, a frequent dash is one more code.
    boolean marksAreGaps =
        all.marks() > 0
            && !categorical
            && (numeric
                || isMostly(all.filled() - all.marks(), all)
                || column.labels().distinct().limit(FEW_CODES + 1).count() > FEW_CODES);
    ColumnText.Census census =
        marksAreGaps && !all.isText()
            ? new ColumnText.Census(all.filled() - all.marks(), all.numbers(), all.dates(), 0)
            : all;
    if (census.filled() == 0) {
      return dropped("it is empty");
    }
    if (numeric || (!categorical && isMostly(census.numbers(), census))) {
      double[] values = column.numbers(true);
      if (!numeric && !kept && ID_NAME.matcher(column.name()).matches() && isSerial(values)) {
        return dropped("it looks like an id (--numeric keeps it)");
      }
      return scaled(column, InputColumn.Kind.NUMBER, values);
    }
    if (!categorical && isMostly(census.dates(), census)) {
      Optional<Boolean> order = column.isDayFirst();
      return scaled(
          column,
          order
              .map(
                  dayFirst ->
                      dayFirst
                          ? InputColumn.Kind.DATE_DAY_FIRST
                          : InputColumn.Kind.DATE_MONTH_FIRST)
              .orElse(InputColumn.Kind.DATE),
          column.days(order.orElse(true)));
    }
    return categories(column, census, categorical);
  }

  private Verdict scaled(ColumnText column, InputColumn.Kind kind, double[] values) {
    WildValues split =
        verbatim
            ? new WildValues(
                Arrays.stream(values).filter(Double::isFinite).sorted().toArray(), new double[0])
            : WildValues.of(values);
    boolean limited = rules.encoding() > 1 && split.wild().length > 0;
    Scaling scaling = Scaling.of(limited ? split.tame() : values);
    long gaps = Arrays.stream(values).filter(Double::isNaN).count();
    if (scaling.sd() == 0 && gaps == 0 && !verbatim) {
      return dropped("it is constant");
    }
    if (kind == InputColumn.Kind.NUMBER
        && !Doubts.aboutSentinels(column, values, listener)
        && limited) {
      listener.warning(
          "Column '"
              + column.name()
              + "' "
              + split.finding().orElseThrow()
              + ". Such values count for less; correct any that are slips.");
    }
    Scaling usable = scaling.sd() > 0 ? scaling : new Scaling(scaling.mean(), 1);
    Spread spread =
        rules.encoding() > 1
            ? Spread.of(Arrays.stream(split.tame()).map(usable::encode).toArray())
            : Spread.NONE;
    InputColumn input =
        new InputColumn(
            column.name(), kind, usable, gaps > 0, List.of(), Set.of(), spread, limited);
    String what =
        kind == InputColumn.Kind.NUMBER
            ? String.format(Locale.ROOT, "number, mean %.4g, sd %.4g", scaling.mean(), scaling.sd())
            : "date, around " + LocalDate.ofEpochDay((long) scaling.mean());
    return new Verdict(Optional.of(input), what + (gaps > 0 ? ", " + gaps + " gaps" : ""), false);
  }

  private Verdict categories(ColumnText column, ColumnText.Census census, boolean asked) {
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
                + " filled cells are not numbers (--numeric shows where, and --missing names gaps)"
            : "";
    if (!asked
        && counts.size() > census.filled() / 2
        && (counts.size() > 10 || counts.size() == census.filled())) {
      return dropped("it looks like a name or an id (--categorical keeps it)" + mixed);
    }
    Doubts.aboutSpellings(column.name(), counts.keySet(), listener);
    double rows = counts.values().stream().mapToLong(count -> count).sum();
    int most =
        rules.encoding() > 1
            ? (int) Math.max(FEW_CATEGORIES, Math.min(MOST_CATEGORIES, MOST_INDICATORS / rows))
            : FEW_CATEGORIES;
    List<String> common =
        counts.keySet().stream()
            .sorted(Comparator.comparing(key -> -Graphs.at(counts, key)))
            .limit(most)
            .sorted()
            .toList();
    Set<String> rare = new TreeSet<>(counts.keySet());
    common.forEach(rare::remove);
    Spread spread =
        rules.encoding() > 1
            ? new Spread(
                List.of(), common.stream().map(key -> Graphs.at(counts, key) / rows).toList())
            : Spread.NONE;
    String what =
        counts.size()
            + " categories: "
            + Phrases.list(common)
            + (rare.isEmpty() ? "" : "; the " + rare.size() + " rarest are merged")
            + mixed;
    return new Verdict(
        Optional.of(
            new InputColumn(
                column.name(),
                InputColumn.Kind.CATEGORY,
                Scaling.NONE,
                false,
                common,
                rare,
                spread,
                false)),
        what,
        !mixed.isEmpty() || !rare.isEmpty());
  }

  private static Verdict dropped(String reason) {
    return new Verdict(Optional.empty(), "left out: " + reason, true);
  }
}
