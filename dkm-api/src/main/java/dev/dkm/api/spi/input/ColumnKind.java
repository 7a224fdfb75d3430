package dev.dkm.api.spi.input;

import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.ColumnText;
import java.util.List;
import java.util.Optional;

/**
 * A way to read a table's column: numbers, dates and categories are three. A column gets the kind
 * that the user or a kernel asks for, and otherwise the one that suits it best.
 */
public interface ColumnKind {

  /** The suitability of categories, which take whatever no other kind does. */
  int LAST_RESORT = 10;

  /**
   * Why a column is being fitted.
   *
   * @param asked whether the user, the file or a kernel asked for this kind
   * @param onKernel whether a written kernel is on the column, which must then keep its own values
   *     even if they are constant or wild
   * @param named whether that kernel names it in full, so that it is no id
   * @param edition of the library's rules, which is not the latest only when an older release's run
   *     is resumed
   * @param options the run's
   */
  record Request(
      boolean asked,
      boolean onKernel,
      boolean named,
      int edition,
      Options options,
      Listener listener) {}

  /**
   * A fitted column, or none; either way with the reason in words, for {@code dkm inspect}.
   *
   * @param surprising whether training should say so too
   */
  record Verdict(Optional<InputColumn> column, String description, boolean surprising) {
    /** The column is read, as described. */
    public static Verdict of(InputColumn column, String description) {
      return new Verdict(Optional.of(column), description, false);
    }

    /** The column is left out. */
    public static Verdict leftOut(String reason) {
      return new Verdict(Optional.empty(), "left out: " + reason, true);
    }
  }

  /**
   * How surely a column is of this kind: the highest wins, and 0 or less means only if asked.
   * Numbers have 30 and dates 20, and a kind of text needs more than {@link #LAST_RESORT}.
   */
  int suitability(ColumnText cells);

  /** The option that lists the columns which are of this kind, whatever they look like. */
  default Optional<Option<List<String>>> option() {
    return Optional.empty();
  }

  /** Whether the options give a column a role that needs this kind, whatever else is said of it. */
  default boolean claims(String column, Options options) {
    return false;
  }

  /** Whether a kernel that asks for this kind, and names no columns, gets this column so. */
  default boolean answersWildcard(ColumnText cells) {
    return false;
  }

  /** Fits a column on its training cells. */
  Verdict fit(ColumnText cells, Request request);

  /** The column that had this {@link InputColumn#state}. */
  InputColumn restore(String name, SavedState state);
}
