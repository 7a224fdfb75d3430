package dev.dkm.data;

import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Cells;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What stands above a table's rows, as its first ones show.
 *
 * @param top the names or, without a header, the first row
 * @param firstLine that of the first row of data
 */
record Heading(List<String> top, boolean header, int firstLine) {
  static final int ENOUGH_ROWS = 50;
  private static final int MOST_HEADER_ROWS = 5;

  record Row(int line, List<String> cells) {
    String cell(int column) {
      return column < cells.size() ? cells.get(column) : "";
    }

    long filled() {
      return cells.stream().filter(cell -> !cell.isEmpty()).count();
    }
  }

  /** Given the first rows that are not blank, of which there is at least one. */
  static Heading of(List<Row> all, Options options, Listener listener) {
    List<Row> untitled =
        options.get(Option.SKIP_LINES).isPresent() ? all : all.subList(titles(all), all.size());
    int headers = options.get(Option.HEADER).orElse(true) ? headerRows(untitled) : 0;
    int names =
        headers > 1 && options.get(Option.SKIP_LINES).isEmpty()
            ? names(untitled.subList(0, headers), options.get(Option.TARGET).orElse(List.of()))
            : 0;
    List<Row> rows = untitled.subList(names, untitled.size());
    if (rows.size() < all.size()) {
      listener.note(
          "Skipped "
              + (rows.get(0).line() - 1)
              + " lines above the table (--skip-lines changes that).");
    }
    boolean header = options.get(Option.HEADER).orElseGet(() -> headers > 1 || isHeader(rows));
    int extra = Math.max(0, headers - names - 1);
    if (extra > 0) {
      listener.note(
          "Skipped "
              + extra
              + " more lines of the header, such as units, from line "
              + rows.get(1).line()
              + " on.");
    }
    if (header && options.get(Option.HEADER).isEmpty() && isNumbering(rows)) {
      listener.note(
          "The first line numbers the columns, and is read as their names (--no-header changes"
              + " that).");
    }
    if (!header && options.get(Option.HEADER).isEmpty()) {
      listener.note(
          "The table has no header, so its columns are named 1, 2 and so on (--header changes"
              + " that).");
    }
    return new Heading(
        rows.get(0).cells(), header, header ? rows.get(extra).line() + 1 : rows.get(0).line());
  }

  /**
   * The leading rows that have words where the table's later rows have numbers: names, and perhaps
   * units.
   */
  private static int headerRows(List<Row> rows) {
    List<Row> later =
        rows.subList(
            Math.min(MOST_HEADER_ROWS, rows.size() - 1), Math.min(rows.size(), ENOUGH_ROWS));
    int[] numeric =
        IntStream.range(0, width(later))
            .filter(
                j ->
                    later.stream().map(row -> row.cell(j)).anyMatch(Heading::isNumber)
                        && later.stream()
                            .map(row -> row.cell(j))
                            .allMatch(cell -> isNumber(cell) || Cells.isGap(cell)))
            .toArray();
    int count = 0;
    while (count < Math.min(MOST_HEADER_ROWS, rows.size() - 1)) {
      Row row = rows.get(count);
      long words =
          IntStream.of(numeric)
              .mapToObj(row::cell)
              .filter(cell -> !Cells.isGap(cell) && !isNumber(cell) && !cell.matches("[.*]+|#.*"))
              .count();

      // A logger's first line may hold anything. A row of data has some value that recurs or is a
      // date.
      if (count > 0
          && (words == 0
              || row.cells().stream()
                  .anyMatch(
                      cell ->
                          isNumber(cell)
                              || cell.matches("\\d+[-/.].*")
                              || (!Cells.isGap(cell)
                                  && later.stream()
                                      .anyMatch(other -> other.cells().contains(cell)))))) {
        break;
      }
      count++;
    }
    return count;
  }

  /** Which of several header rows has the names. */
  private static int names(List<Row> headers, List<String> targets) {
    IntFunction<List<String>> cells = i -> headers.get(i).cells();
    return IntStream.concat(
            IntStream.range(0, headers.size())
                .filter(i -> !targets.isEmpty() && cells.apply(i).containsAll(targets)),
            IntStream.range(0, headers.size())
                .filter(
                    i ->
                        cells.apply(i).stream().noneMatch(Heading::isNumber)
                            && Set.copyOf(cells.apply(i)).size() == cells.apply(i).size()))
        .findFirst()
        .orElse(0);
  }

  /**
   * What pandas writes for columns without names: 0, 1, 2 and so on, after an empty cell or above
   * fractions.
   */
  private static boolean isNumbering(List<Row> rows) {
    List<String> top = rows.get(0).cells();
    int index = top.get(0).isEmpty() ? 1 : 0;
    return top.size() > 1
        && IntStream.range(index, top.size())
            .allMatch(j -> top.get(j).equals(Integer.toString(j - index)))
        && (index == 1
            ? rows.size() > 1 && rows.get(1).cell(0).matches("\\d+")
            : rows.size() > 2
                && IntStream.range(0, top.size())
                    .anyMatch(
                        j ->
                            rows.stream().skip(1).allMatch(row -> !row.cell(j).matches("-?\\d*"))));
  }

  static int width(List<Row> rows) {
    Map<Integer, Long> counts =
        rows.stream()
            .collect(Collectors.groupingBy(row -> row.cells().size(), Collectors.counting()));
    return counts.entrySet().stream()
        .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
        .map(Map.Entry::getKey)
        .orElse(0);
  }

  /** How many rows are titles or comments: short or nearly empty ones that open with text. */
  static int titles(List<Row> rows) {
    int width = width(rows);
    int count = 0;
    while (count < rows.size() - 1 && width > 1) {
      Row row = rows.get(count);
      String first = row.cells().get(0);
      boolean sparse = row.filled() == 1 || 2 * row.filled() < width;
      boolean aboveHeader = rows.get(count + 1).cells().stream().noneMatch(Heading::isNumber);
      if (first.isEmpty()
          || isNumber(first)
          || !(sparse || (row.cells().size() != width && (aboveHeader || first.startsWith("#"))))) {
        break;
      }
      count++;
    }
    return count;
  }

  private static boolean isHeader(List<Row> rows) {
    List<String> top = rows.get(0).cells();
    boolean repeated =
        isWords(top) && rows.stream().skip(1).anyMatch(row -> row.cells().equals(top));
    int recurring = 0;
    for (int j = 0; j < top.size(); j++) {
      int column = j;
      List<String> below =
          rows.stream()
              .skip(1)
              .filter(row -> column < row.cells().size())
              .map(row -> row.cells().get(column))
              .filter(cell -> !Cells.isGap(cell))
              .toList();
      recurring += below.contains(top.get(j)) ? 1 : 0;
      // Files that were joined repeat their whole header.
      below = below.stream().filter(cell -> !repeated || !cell.equals(top.get(column))).toList();
      if (!Cells.isGap(top.get(j))
          && !isNumber(top.get(j))
          && !below.contains(top.get(j))
          && below.stream().filter(Heading::isNumber).count() > 0.9 * below.size()
          && !below.isEmpty()) {
        return true;
      }
    }
    return isNumbering(rows)
        || (top.stream().noneMatch(Heading::isNumber) && recurring <= top.size() / 2);
  }

  /**
   * Whether some cells are the header again. One cell settles nearly every row, so it goes first.
   */
  boolean isRepeatedBy(List<?> cells) {
    return header
        && cells.size() == top.size()
        && isName(cells, top.size() - 1)
        && IntStream.range(0, top.size()).allMatch(j -> isName(cells, j))
        && isWords(top);
  }

  private boolean isName(List<?> cells, int column) {
    return cells.get(column) instanceof String text && Cells.trim(text).equals(top.get(column));
  }

  private static boolean isWords(List<String> cells) {
    return cells.size() > 1 && cells.stream().noneMatch(Heading::isNumber);
  }

  static boolean isNumber(String cell) {
    return !Double.isNaN(Cells.number(cell, false)) || !Double.isNaN(Cells.number(cell, true));
  }
}
