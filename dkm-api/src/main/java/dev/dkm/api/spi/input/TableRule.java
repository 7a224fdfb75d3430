package dev.dkm.api.spi.input;

import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.api.spi.learner.Schema;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Works out from a table's own rows what its author meant: that a row is a total, say, or that a
 * column of numbers holds codes. A model remembers the rules that it was trained under, and applies
 * them to the rows that it is updated or scored on. {@link Option#SKIP_RULES} turns one off.
 *
 * <p>A rule says in one line whatever it changes, and gives the same result for the same table.
 */
public interface TableRule {
  /** What rows are wanted for. */
  enum Purpose {
    /** A new model. */
    TRAINING,
    /** Adding to a model. */
    UPDATING,
    /** Scoring a model, which must then have no say in which rows count. */
    SCORING
  }

  /**
   * A table to be judged.
   *
   * @param targets none when it is only being inspected
   * @param inputs the columns that may be inputs
   * @param options the user's, and those that earlier rules have settled
   * @param model the one that is being updated
   */
  record Case(
      Purpose purpose,
      Table table,
      List<String> targets,
      List<String> inputs,
      Options options,
      Optional<Model> model,
      Listener listener) {

    /** A column's cells. */
    public ColumnText cells(String name) {
      return new ColumnText(table, name);
    }
  }

  /**
   * The rows that repeat others.
   *
   * @param first for each row, the first of those that it shares a fold with
   * @param copies those that are no evidence of their own
   */
  record Repeats(List<Integer> first, Set<Integer> copies) {}

  /** Rules apply from the lowest. The built-in ones are below 100. */
  default int order() {
    return 100;
  }

  /**
   * The ids of other rules that would misjudge a training table, and are not to apply to its model.
   */
  default Set<String> overrules(Case given) {
    return Set.of();
  }

  /** The table without the rows that are no data, and with the targets' cells as they are meant. */
  default Table screen(Case given) {
    return given.table();
  }

  /**
   * Options for what the user has left open, once all rules have screened. They decide how columns
   * and targets are read: {@link Option#TASK}, {@link Option#GROUP}, {@link Option#CATEGORICAL},
   * {@link Option#NOT_MISSING} and {@link Option#TARGET_RANGE}, for example.
   */
  default Options settle(Case given) {
    return Options.DEFAULTS;
  }

  /**
   * Finds the repeats among a table's encoded rows. The first rule that answers decides.
   *
   * @param edition of the rules for folds, which is not the latest only when an older release's run
   *     is resumed
   */
  default Optional<Repeats> repeats(Table table, Rows rows, Schema schema, int edition) {
    return Optional.empty();
  }
}
