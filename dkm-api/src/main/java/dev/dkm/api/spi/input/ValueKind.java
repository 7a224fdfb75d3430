package dev.dkm.api.spi.input;

import dev.dkm.api.data.ColumnText;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A kind of column whose cells are things with parts, such as texts or molecules. It says how to
 * spell and analyse one, and the library does the rest: the default model compares their {@link
 * Bag}s, and every model reads their measures. A model keeps the values that it was trained on.
 */
public interface ValueKind extends ColumnKind {
  /** What a kind has made of a column's training values. Threads share it. */
  interface Analysis {
    /** As {@link InputColumn#bags}. */
    List<Bag> bags();

    /**
     * The label of each number that {@link #measure} gives, in order, with its role: {@link
     * Feature.Role#NUMBER} or {@link Feature.Role#SUMMARY}.
     */
    Map<String, Feature.Role> measures();

    /** Those of one value, in any units; NaN where one is unknown. */
    double[] measure(RawValues values, int index);

    /**
     * Whether a new value is at all like those of training. One that is not is flagged, and
     * predicted as a mixture over them.
     */
    boolean isFamiliar(String value);

    /** As {@link InputColumn#pieces}. */
    Set<String> pieces(String value);

    /** What a model's file keeps beside the values. */
    default SavedState state() {
      return SavedState.EMPTY;
    }
  }

  /**
   * A filled cell in the one spelling of its value. It throws {@link ColumnText#wrong} if it has
   * none.
   */
  String value(ColumnText cells, int row);

  /**
   * Analyses a column's distinct training values, among which a gap is the empty one.
   *
   * @param state that of an earlier analysis of the same values; none in training
   */
  Analysis analyse(RawValues training, Optional<SavedState> state);

  /** What such a column is, in a few words. */
  String noun();

  @Override
  default Verdict fit(ColumnText cells, Request request) {
    ValueColumn column = ValueColumn.fit(this, cells);
    int count = column.values().size();
    return count < 2
        ? Verdict.leftOut("it is constant")
        : new Verdict(
            Optional.of(column),
            noun() + ", with " + count + " different values, which the model keeps",
            !request.asked());
  }

  @Override
  default InputColumn restore(String name, SavedState state) {
    return ValueColumn.of(this, name, state);
  }

  @Override
  default boolean answersWildcard(ColumnText cells) {
    return suitability(cells) > 0;
  }
}
