package dev.dkm.api.spi.input;

import dev.dkm.api.data.Scaling;
import dev.dkm.api.data.Spread;

/**
 * One of the numbers that a column becomes.
 *
 * @param label names it to users, as in {@code site=north}
 * @param scaling takes it back to the units of its label
 * @param spread where a {@link Role#NUMBER} lay in training; it may be {@link Spread#NONE}
 */
public record Feature(Role role, String label, Scaling scaling, Spread spread) {
  /**
   * An index is so small that whatever takes it for a number sees a constant. A power of two, so
   * that float32 keeps it.
   */
  private static final double INDEX_UNIT = 0x1p-40;

  /** What a model may assume of a feature. */
  public enum Role {
    /** A measurement, of about unit variance. */
    NUMBER,
    /** 0 or 1. A column's indicators share their scales. */
    INDICATOR,
    /**
     * 0 or 1, and about the cell and not its value, as a mark of gaps is. Kernels on columns do not
     * see it.
     */
    MARKER,
    /** A place among {@link InputColumn#values}, for a kernel on those. */
    INDEX,
    /**
     * A number that sums a raw value up, for the models that do not read {@link InputColumn#bags}.
     * The others pass it over.
     */
    SUMMARY;

    /** Whether kernels on columns take it for a number. */
    public boolean isValue() {
      return this == NUMBER || this == INDICATOR || this == SUMMARY;
    }
  }

  /** A feature that has no units of its own. */
  public static Feature of(Role role, String label) {
    return new Feature(role, label, Scaling.NONE, Spread.NONE);
  }

  /** The value of an {@link Role#INDEX} feature that stands for a place. */
  public static double ofIndex(int index) {
    return index * INDEX_UNIT;
  }

  /** The reverse of {@link #ofIndex}. */
  public static int toIndex(double value) {
    return (int) Math.rint(value / INDEX_UNIT);
  }
}
