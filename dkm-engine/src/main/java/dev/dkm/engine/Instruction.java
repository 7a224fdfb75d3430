package dev.dkm.engine;

import dev.dkm.api.internal.Node;

/** One pass over a strip. Operands are places in a buffer, or registers in the strip's scratch. */
record Instruction(Kind kind, Node node, Place a, Place b, Place c, Place out) {
  enum Kind {
    UNARY,
    BINARY,
    CLAMP,
    GATE,
    MULTIPLY_ADD,
    AFFINE,
    SCALE_ROWS,
    FILL,
    REPEAT_ROW,
    EXPAND_COLUMN,
    ROW_SUMS,
    CLEAR,
    ACCUMULATE,
    COLUMN_SUMS,
    TOTAL
  }

  /**
   * Where an operand lies.
   *
   * @param index a slot, or a register's number
   * @param perRow how far a slot's offset moves with each row of the loop
   */
  record Place(boolean register, int index, int perRow) {
    static final Place NONE = new Place(true, -1, 0);

    boolean isNone() {
      return index < 0;
    }
  }
}
