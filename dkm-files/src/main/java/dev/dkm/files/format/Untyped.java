package dev.dkm.files.format;

import dev.dkm.api.data.Cells;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Tables as versions 1 and 2 read them: every file became text, and its types were guessed from
 * that. Their models and checkpoints rest on those guesses.
 */
public final class Untyped {
  private Untyped() {}

  /** For one of their models. */
  public static Dataset of(Dataset data) {
    return changed(
        data,
        column ->
            column.example().isEmpty() ? column : text(column, row -> converted(column, row, "")));
  }

  /**
   * For one of their checkpoints, whose hash shows which it was. Each format spelled a gap in its
   * own way, and a text file's cells lost their outer spaces unless they were in quotes.
   */
  public static Stream<Dataset> readings(Dataset data) {
    Stream<UnaryOperator<Column>> trimmed =
        Stream.of(",", ";", "\t", "|")
            .map(
                delimiter ->
                    column ->
                        text(
                            column,
                            row -> {
                              String cell = column.text(row);
                              return Stream.of(delimiter, "\"", "\n", "\r").anyMatch(cell::contains)
                                  ? cell
                                  : cell.strip();
                            }));
    Stream<UnaryOperator<Column>> converted =
        Stream.of("", "NaN", "?")
            .map(gap -> column -> text(column, row -> converted(column, row, gap)));
    return Stream.concat(
        Stream.of(data),
        Stream.concat(converted, trimmed).map(change -> changed(withoutIndex(data), change)));
  }

  private static String converted(Column column, int row, String gap) {
    Object value = column.value(row).orElse(null);
    Object tick = column.example().orElse("");
    if (value == null || (value instanceof Float single && single.isNaN())) {
      return gap;
    }
    if (value instanceof Duration time && tick instanceof Duration unit) {
      return unit.toDays() > 0
          ? Cells.spell(time.toNanos() / (double) unit.toNanos())
          : Long.toString(time.dividedBy(unit));
    }
    if (value instanceof LocalTime time && tick instanceof LocalTime unit) {
      return Long.toString(time.toNanoOfDay() / unit.toNanoOfDay());
    }
    Object local =
        value instanceof ZonedDateTime time
            ? LocalDateTime.ofInstant(time.toInstant(), ZoneOffset.UTC)
            : value;
    return local instanceof LocalDateTime || local instanceof BigDecimal
        ? local.toString().replaceFirst("T00:00$", "")
        : column.text(row).replace('\n', ' ').replace('\r', ' ');
  }

  private static Column text(Column column, IntFunction<String> cell) {
    return Column.of(
        column.name(), IntStream.range(0, column.size()).mapToObj(cell).toArray(String[]::new));
  }

  private static Dataset changed(Dataset data, UnaryOperator<Column> change) {
    if (!(data instanceof Table table)) {
      return data;
    }
    Table other =
        new Table(table.columns().stream().map(change).toList(), table::place, table.spelling());
    return table.sources().stream().findFirst().map(other::from).orElse(other);
  }

  private static Dataset withoutIndex(Dataset data) {
    return data instanceof Table table
        ? new Table(
            table.columns().stream()
                .filter(
                    column ->
                        column.example().isEmpty() || !column.name().startsWith("__index_level_"))
                .toList(),
            table::place,
            table.spelling())
        : data;
  }
}
