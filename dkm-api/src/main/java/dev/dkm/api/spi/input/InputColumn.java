package dev.dkm.api.spi.input;

import dev.dkm.api.Listener;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.math.Matrix;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;

/**
 * A column as training fitted it. Immutable. Only the first four methods are needed; the others
 * each let a model do more.
 */
public interface InputColumn {
  /** Takes a column's features, which are 0 unless they are set. */
  @FunctionalInterface
  interface Output {
    /** Sets a row's feature, counted within the column. */
    void set(int row, int feature, double value);
  }

  /** Some values of a column, laid along the numbers from 0 to 1. */
  interface Range {
    /** The cells at some places. */
    Column at(double[] places);

    /** The nearest place to each cell; NaN for a gap. */
    double[] places(ColumnText cells);

    /** The values, if they are plain numbers. Limits may then be put on their sums. */
    default Optional<Interval> numbers() {
      return Optional.empty();
    }
  }

  /** Its name in the table. */
  String name();

  /** What it becomes. */
  List<Feature> features();

  /**
   * Writes every row's features, and tells the listener of whatever it fills in.
   *
   * @return the rows whose value is unknown, which are predicted as a mixture over {@link #typical}
   *     values
   */
  BitSet encode(ColumnText cells, Output features, Listener listener);

  /** All that {@link ColumnKind#restore} needs. */
  SavedState state();

  /** The number of features. */
  default int width() {
    return features().size();
  }

  /** The features of a training value, which a share of the rows lies below. */
  default double[] typical(double share) {
    return new double[width()];
  }

  /** For each row, {@code gap}, {@code unseen} or {@code outside} if its cell is unusual. */
  default IntFunction<Optional<String>> flags(ColumnText cells) {
    return row -> Optional.empty();
  }

  /**
   * The cells that gave some rows' features, which lets a model that holds its rows take in more.
   *
   * @param precision the share of a feature's size to which it is known
   */
  default Optional<Column> decode(Matrix features, double precision) {
    return Optional.empty();
  }

  /** Some cells, in the spelling of {@link #decode}. */
  default Column respelled(ColumnText cells) {
    return Column.of(name(), cells.labels().toArray(String[]::new));
  }

  /**
   * This column, also knowing the new values among some cells. Its features stay, and may gain
   * others at the end. One with {@link #values} gains none, and is extended before it encodes
   * anything.
   */
  default InputColumn extendedBy(ColumnText cells) {
    return this;
  }

  /** The raw values that its first feature points to, if that is a {@link Feature.Role#INDEX}. */
  default RawValues values() {
    return RawValues.NONE;
  }

  /**
   * The ways in which the default model compares its {@link #values}: the same objects on every
   * call, also once it has been extended.
   */
  default List<Bag> bags() {
    return List.of();
  }

  /**
   * The values among which rows are suggested: those that {@code --bounds} gives it, or else
   * training's.
   */
  default Optional<Range> range(Optional<String> bounds) {
    return Optional.empty();
  }

  /** The words or fragments of one of its {@link #values}, as people would read them. */
  default Set<String> pieces(int index) {
    return Set.of();
  }
}
