package dev.dkm.engine.internal.compute;

/**
 * What one term of a {@link Formula} does. Each has an exact meaning, which every way of running it
 * keeps.
 */
public enum Code {
  CONSTANT,
  /** Reads one number for all rows and columns. */
  SCALAR,
  /** Reads one number for each row. */
  COLUMN,
  LOAD,
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  /** {@code a * b + c}, rounded once. */
  FMA,
  SQRT,
  ABS,
  /** {@code a < b ? c : d}. */
  IF_LESS,
  /** {@code a == b ? c : d}. */
  IF_EQUAL,
  /** Shifts the lowest bits into the exponent's place. */
  POWER,
  /** The exponent's bits, as the lowest bits of the number whose last place is 1. */
  EXPONENT,
  LOG_GAMMA,
  DIGAMMA,
  STORE,
  /** Writes a vector for each row, whose lanes are sums over the row's vectors in order. */
  ROW_SUM,
  /**
   * Adds to {@link Formula#RUNNING_ROWS} rows in turn, so that an addition does not wait for the
   * last.
   */
  COLUMN_SUM;

  boolean writes() {
    return this == STORE || this == ROW_SUM || this == COLUMN_SUM;
  }

  /** Whether the value is the same throughout a call. */
  boolean isFixed() {
    return this == CONSTANT || this == SCALAR;
  }

  boolean hasVectorCode() {
    return this != LOG_GAMMA && this != DIGAMMA;
  }
}
