package dev.dkm.api.internal;

/** Which entries of a square matrix can differ from zero. */
public enum Structure {
  FULL,
  LOWER,
  UPPER;

  /** The structure of the transpose if {@code flip} is set, and otherwise this one. */
  public Structure transposed(boolean flip) {
    return !flip || this == FULL ? this : this == LOWER ? UPPER : LOWER;
  }
}
