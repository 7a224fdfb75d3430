package dev.dkm.data;

import dev.dkm.api.Listener;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import java.io.IOException;
import java.util.List;

/**
 * Rows of cells as people lay them out, with titles, headers and blank lines, in a text file or on
 * a sheet.
 */
@FunctionalInterface
public interface Grid {
  /** Takes rows. */
  @FunctionalInterface
  interface Reader {
    /**
     * Returns whether it wants more.
     *
     * @param line the row's number in messages, from 1
     * @param cells text, which is interpreted and may be empty, or values as {@link
     *     Column#declared} takes them
     */
    boolean row(int line, List<?> cells);
  }

  /** Passes over the rows from the first. It is called several times. */
  void each(Reader reader) throws IOException;

  /** Finds the table, and gives it to a {@link Parts}, whole or in pieces. */
  default void read(Parts parts, Options options, Listener listener) throws IOException {
    new GridTable(this, '\t', options, listener).read(parts);
  }
}
