package dev.dkm.api.spi;

import dev.dkm.api.Option;

/**
 * A number that comes with each row, and is neither an input nor a target. A likelihood lists it in
 * {@link Likelihood#sideColumns} and reads it with {@link Parameters#column}.
 *
 * @param option lets the user name the table's column; its own name is the side column's
 */
public record SideColumn(Option<String> option, Kind kind) {

  /** Adds to a conjugate likelihood's noise. The library itself reads it. */
  public static final SideColumn KNOWN_NOISE = new SideColumn(Option.NOISE_COLUMN, Kind.DEVIATION);

  /** Multiplies each row's expected log-likelihood. The library itself reads it. */
  public static final SideColumn WEIGHT = new SideColumn(Option.WEIGHT_COLUMN, Kind.WEIGHT);

  /** Followed by a target's index, it names the weight that is 1 where that target is filled. */
  public static final String FILLED = "filled.";

  /** Names the side column with a whole number for each row's {@link Option#GROUP}. */
  public static final String GROUP = Option.GROUP.name();

  /** Its value in a row that is in no group. */
  public static final double NO_GROUP = -0x1p60;

  /** How the cells are read, and what stands in for a gap or a column that is not there. */
  public enum Kind {
    /** Any number, or a date as days since 1970. A gap is the training mean. */
    NUMBER,
    /** 1, true or yes, and 0, false or no. A gap is 0. */
    FLAG,
    /**
     * A flag which says that the row's target is only a bound. Errors and coverage leave such rows
     * out.
     */
    BOUND,
    /** A number of at least 0 that only training reads. A gap is 1. */
    WEIGHT,
    /**
     * A standard deviation in the target's units, which arrives as a variance in the model's. A gap
     * is the training mean.
     */
    DEVIATION
  }
}
