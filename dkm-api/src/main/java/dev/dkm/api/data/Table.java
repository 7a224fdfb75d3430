package dev.dkm.api.data;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.SparseMatrix;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Named columns of equal length. Their types are settled by training, and kept in the model. */
public final class Table implements Dataset {
  private final List<Column> columns;
  private final Map<String, Column> byName = new HashMap<>();
  private final IntFunction<String> places;
  private final Options spelling;

  /**
   * For readers.
   *
   * @param places names a row in an error message, as in {@code data.csv, line 7}
   * @param spelling {@link Option#DECIMAL} and {@link Option#DATE_ORDER}, where they are known
   */
  public Table(List<Column> columns, IntFunction<String> places, Options spelling) {
    if (columns.isEmpty()) {
      throw new InputException("The table has no columns; give it at least one.");
    }
    this.columns = List.copyOf(columns);
    this.places = places;
    this.spelling = spelling;
    for (Column column : columns) {
      if (byName.put(column.name(), column) != null) {
        throw new InputException("Two columns are named '%s'; rename one.", column.name());
      }
      if (column.size() != columns.get(0).size()) {
        throw new InputException(
            "Column '%s' has %d cells and '%s' has %d; give all columns one length.",
            column.name(), column.size(), columns.get(0).name(), columns.get(0).size());
      }
    }
  }

  /** A table of these columns. */
  public static Table of(Column... columns) {
    return of(List.of(columns));
  }

  /** A table of these columns. */
  public static Table of(List<Column> columns) {
    return new Table(columns, row -> "Row " + (row + 1), Options.DEFAULTS);
  }

  /** Rows of numbers, in columns named x1, x2 and so on. */
  public static Table of(double[][] x) {
    Matrix rows = Matrix.of(x);
    return of(
        IntStream.range(0, rows.columns())
            .mapToObj(
                j -> Column.of("x" + (j + 1), Stream.of(x).mapToDouble(row -> row[j]).toArray()))
            .toList());
  }

  /** Rows of numbers, in columns named x1, x2 and so on, and a target named y. */
  public static Table of(double[][] x, double[] y) {
    return of(x).with(Column.of("y", y));
  }

  /** This table with one more column. */
  public Table with(Column column) {
    return new Table(Stream.concat(columns.stream(), Stream.of(column)).toList(), places, spelling);
  }

  /** This table with a column in place of the one of its name. */
  public Table replacing(Column column) {
    Column old = column(column.name());
    return new Table(
        columns.stream().map(each -> each.equals(old) ? column : each).toList(), places, spelling);
  }

  /**
   * This table, whose rows are the nodes of a graph. Any that are selected from it remember the
   * whole graph.
   */
  public Table linked(SparseMatrix weights) {
    if (weights.rows() != rows() || weights.columns() != rows()) {
      throw new InputException(
          "The links are %d by %d; give them a row and a column for each of the %d nodes.",
          weights.rows(), weights.columns(), rows());
    }
    // A copy, since what follows from a graph is remembered by its matrix.
    Links links = new Links(this, weights.map((from, to, weight) -> weight), row -> row);
    return new Table(
        columns.stream().map(column -> column.linked(links)).toList(), places, spelling);
  }

  /** The graph of its rows, if they were {@link #linked}. */
  public Optional<Links> links() {
    return columns.stream().flatMap(column -> column.links().stream()).findFirst();
  }

  /** The columns, in order. */
  public List<Column> columns() {
    return columns;
  }

  /** Whether a column has this name. */
  public boolean has(String name) {
    return byName.containsKey(name);
  }

  /** The column with this name. */
  public Column column(String name) {
    Column column = byName.get(name);
    if (column == null) {
      throw new InputException(
          "There is no column '%s'; the columns are %s.",
          name,
          columns.stream().limit(40).map(Column::name).collect(Collectors.joining(", "))
              + (columns.size() > 40 ? " and more" : ""));
    }
    return column;
  }

  /** Where a row came from. */
  public String place(int row) {
    return places.apply(row);
  }

  /** How the source spells numbers and dates. */
  public Options spelling() {
    return spelling;
  }

  @Override
  public int rows() {
    return columns.get(0).size();
  }

  @Override
  public Table select(int... rows) {
    int[] copy = IntStream.of(rows).map(row -> Objects.checkIndex(row, rows())).toArray();
    return new Table(
        columns.stream().map(column -> column.select(copy)).toList(),
        row -> place(copy[row]),
        spelling);
  }

  @Override
  public Table table() {
    return this;
  }

  @Override
  public String noun() {
    return "a table";
  }

  @Override
  public List<Path> sources() {
    return columns.stream().flatMap(column -> column.source().stream()).distinct().toList();
  }

  @Override
  public Table from(Path source) {
    return new Table(
        columns.stream().map(column -> column.from(source)).toList(), places, spelling);
  }
}
