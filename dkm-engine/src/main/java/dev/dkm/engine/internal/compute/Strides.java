package dev.dkm.engine.internal.compute;

/**
 * The steps of a {@link Tile} that its code may take as constants; 0 is for any. With all three,
 * the JIT checks bounds once for each block of rows, and not for each k.
 *
 * @param row between the left operand's rows
 * @param left between its entries for one k and the next, or 0 if only the table knows
 * @param right between the right operand's rows
 */
record Strides(int row, int left, int right) {

  static final Strides ANY = new Strides(0, 0, 0);

  /** Longer steps come from the number of rows in some data, and would be too many to keep. */
  private static final int LONGEST = 4096;

  static boolean areShort(int row, int left, int right) {
    return Math.max(row, Math.max(left, right)) <= LONGEST;
  }

  boolean are(int row, int left, int right) {
    return this.row == row && this.left == left && this.right == right;
  }
}
