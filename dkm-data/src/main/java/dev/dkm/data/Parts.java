package dev.dkm.data;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.DataReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Collects a file's rows into tables: into one, or into consecutive ones that each fit in memory.
 */
public final class Parts {
  private static final int MOST_COLUMNS = 50_000;
  private static final int CELLS_IN_PART = 1 << 20;

  private final String file;
  private final Consumer<? super Table> tables;
  private final long mostCells;
  private final int limit;
  private final long budget = Source.budget();

  private List<String> names = List.of();
  private BiFunction<Integer, Column, Column> declare = (place, column) -> column;
  private Options spelling = Options.DEFAULTS;
  private List<GrowingColumn> columns = List.of();
  private IntStream.Builder lines = IntStream.builder();
  private int rows;
  private long bytes;

  /** A reader of tables that need not be read whole. */
  public interface Reader extends DataReader {
    /** Gives all rows to some parts, and ends those. */
    void read(Path path, Options options, Listener listener, Parts parts) throws IOException;

    @Override
    default Dataset read(Path path, Options options, Listener listener) throws IOException {
      List<Table> whole = new ArrayList<>();
      read(path, options, listener, whole(path.toString(), options, whole::add));
      return whole.get(0);
    }

    @Override
    default void stream(Path path, Options options, Listener listener, Consumer<Dataset> parts)
        throws IOException {
      read(
          path,
          options,
          listener,
          new Parts(path.toString(), parts, CELLS_IN_PART, Integer.MAX_VALUE));
    }
  }

  private Parts(String file, Consumer<? super Table> tables, long mostCells, int limit) {
    this.file = file;
    this.tables = tables;
    this.mostCells = mostCells;
    this.limit = limit;
  }

  static Parts whole(String file, Options options, Consumer<Table> table) {
    return new Parts(
        file, table, Long.MAX_VALUE, options.get(Option.LIMIT).orElse(Integer.MAX_VALUE));
  }

  /**
   * Comes before any row.
   *
   * @param spelling as {@link Table} takes it
   * @param declare gives the column at a place its type, once rows have been collected
   */
  public void begin(
      List<String> names, Options spelling, BiFunction<Integer, Column, Column> declare) {
    if (names.size() > MOST_COLUMNS) {
      throw new InputException(
          "%s has %d columns and the limit is %d; keep fewer, or check --delimiter.",
          file, names.size(), MOST_COLUMNS);
    }
    this.names = names;
    this.spelling = spelling;
    this.declare = declare;
    clear();
  }

  /**
   * Adds a row, as a {@link Grid} has it, unless {@link Option#LIMIT} has been reached. Returns
   * whether more are wanted.
   */
  public boolean add(int line, List<?> cells) {
    if (rows == limit) {
      return false;
    }
    if ((long) rows * names.size() >= mostCells) {
      end();
    }
    for (int j = 0; j < names.size(); j++) {
      bytes += columns.get(j).add(j < cells.size() ? cells.get(j) : "");
    }
    if (bytes > budget) {
      throw Source.tooLarge(file + ", up to line " + line + ",");
    }
    lines.add(line);
    return ++rows < limit;
  }

  /** Passes on the rows that have been added. */
  public void end() {
    int[] numbers = lines.build().toArray();
    String name = file; // So that the table does not keep this object alive.
    List<Column> built =
        IntStream.range(0, names.size())
            .mapToObj(j -> declare.apply(j, columns.get(j).build(names.get(j))))
            .toList();
    clear();
    add(built, row -> name + ", line " + numbers[row]);
  }

  /** For a file that lies column by column: passes on a table of at most {@link #mostRows}. */
  public void add(List<Column> table, IntFunction<String> places) {
    Table done;
    try {
      done = new Table(table, places, spelling);
    } catch (InputException e) {
      throw e.at(file);
    }
    tables.accept(done);
  }

  /** The most rows in one table. */
  public int mostRows() {
    return (int) Math.min(limit, Math.max(1, mostCells / Math.max(1, names.size())));
  }

  /** Whether only one table is wanted. */
  public boolean isWhole() {
    return mostCells == Long.MAX_VALUE;
  }

  /** Refuses a table that takes more memory than data may. */
  public void check(long size) {
    if (size > budget) {
      throw Source.tooLarge(file);
    }
  }

  String file() {
    return file;
  }

  private void clear() {
    boolean comma = spelling.get(Option.DECIMAL).filter("comma"::equals).isPresent();
    columns = Stream.generate(() -> new GrowingColumn(comma)).limit(names.size()).toList();
    lines = IntStream.builder();
    rows = 0;
    bytes = 0;
  }
}
