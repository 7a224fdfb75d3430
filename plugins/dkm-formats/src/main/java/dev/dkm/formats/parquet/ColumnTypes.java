package dev.dkm.formats.parquet;

import dev.dkm.api.Option;
import dev.dkm.api.data.Cells;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The one type that holds each column's cells, in all the parts of a table. */
final class ColumnTypes {
  /** Numbers that lose nothing as such. A leading zero or a sign before digits marks a code. */
  private static final Pattern WHOLE = Pattern.compile("0|-?[1-9]\\d{0,17}");

  private static final Pattern FRACTION =
      Pattern.compile("-?(0|[1-9]\\d{0,14})(\\.\\d+)?([eE][-+]?\\d{1,2})?");

  /** By place, as {@link Column#declared} takes them; none while a column has had only gaps. */
  private final Map<Integer, Object> examples = new HashMap<>();

  void add(Table part) {
    for (int j = 0; j < part.columns().size(); j++) {
      Column column = part.columns().get(j);
      Optional<Object> declared = column.example().or(() -> column.numbers().map(all -> 0.0));
      int place = j;
      declared
          .map(Stream::of)
          .orElseGet(
              () ->
                  IntStream.range(0, column.size())
                      .mapToObj(row -> pointed(part, column, row))
                      .filter(cell -> !Cells.isGap(cell))
                      .map(ColumnTypes::example)
                      .distinct())
          .forEach(example -> examples.merge(place, example, ColumnTypes::common));
    }
  }

  Object example(int place) {
    return examples.getOrDefault(place, "");
  }

  /** The values of a part's column, in that type. */
  IntFunction<Optional<?>> cells(Table part, int place) {
    Column column = part.columns().get(place);
    Object example = example(place);
    if (column
        .example()
        .or(() -> column.numbers().map(all -> 0.0))
        .filter(own -> own.getClass() == example.getClass())
        .isPresent()) {
      return column::value;
    }
    return row ->
        example instanceof String
            ? Optional.of(column.text(row)).filter(cell -> !cell.isEmpty())
            : Optional.of(pointed(part, column, row))
                .filter(cell -> !Cells.isGap(cell))
                .map(
                    cell ->
                        example instanceof Long
                            ? (Object) Long.valueOf(cell)
                            : Double.valueOf(cell));
  }

  /** A cell with a point as its decimal mark. */
  private static String pointed(Table part, Column column, int row) {
    String cell = Cells.trim(column.text(row));
    return column.numbers().isEmpty()
            && part.spelling().get(Option.DECIMAL).filter("comma"::equals).isPresent()
        ? cell.replace('.', ' ').replace(',', '.')
        : cell;
  }

  private static Object example(String cell) {
    return WHOLE.matcher(cell).matches()
        ? (Object) 0L
        : FRACTION.matcher(cell).matches() ? (Object) 0.0 : "";
  }

  private static Object common(Object before, Object now) {
    return before.getClass() == now.getClass()
        ? before
        : before instanceof Number && now instanceof Number ? 0.0 : "";
  }
}
