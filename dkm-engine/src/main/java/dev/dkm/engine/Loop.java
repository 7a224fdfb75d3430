package dev.dkm.engine;

import dev.dkm.api.internal.Bounds;
import dev.dkm.api.math.Shape;
import dev.dkm.engine.Instruction.Place;
import dev.dkm.engine.internal.compute.Compute;
import java.util.List;

/** Runs fused instructions one at a time over strips of whole rows that fit the L1 cache. */
final class Loop<A> implements Step<A> {
  private static final int STRIP_BYTES = 4096;

  private final Compute<A> compute;
  private final Shape shape;
  private final int columns;
  private final int stripRows;
  private final int registerSize;
  private final int registers;
  private final Instruction[] before;
  private final Instruction[] each;
  private final Instruction[] after;

  Loop(
      Compute<A> compute,
      Shape shape,
      int registers,
      List<Instruction> before,
      List<Instruction> each,
      List<Instruction> after) {
    this.compute = compute;
    this.shape = shape;
    this.columns = shape.columns();
    this.stripRows = Math.max(1, STRIP_BYTES / compute.bytes() / columns);
    this.registerSize =
        (stripRows * columns + 2 * Compute.SLACK - 1) / Compute.SLACK * Compute.SLACK;
    this.registers = registers;
    this.before = before.toArray(Instruction[]::new);
    this.each = each.toArray(Instruction[]::new);
    this.after = after.toArray(Instruction[]::new);
  }

  @Override
  public void run(Frame<A> frame) {
    int rows = frame.rows(shape);
    A file = frame.scratch(0, registers * registerSize);
    A spare = frame.scratch(1, 2 * registerSize);
    int full = Math.min(rows, stripRows);
    for (Instruction instruction : before) {
      execute(instruction, frame, file, spare, 0, full);
    }
    for (int row = 0; row < rows; row += stripRows) {
      for (Instruction instruction : each) {
        execute(instruction, frame, file, spare, row, Math.min(stripRows, rows - row));
      }
    }
    for (Instruction instruction : after) {
      execute(instruction, frame, file, spare, 0, full);
    }
  }

  private void execute(Instruction i, Frame<A> frame, A file, A spare, int row, int rows) {
    int n = rows * columns;
    A a = array(i.a(), frame, file);
    A b = array(i.b(), frame, file);
    A out = array(i.out(), frame, file);
    int aAt = offset(i.a(), row);
    int bAt = offset(i.b(), row);
    int outAt = offset(i.out(), row);
    switch (i.kind()) {
      case UNARY -> compute.unary(i.node().op(), a, aAt, out, outAt, n, spare);
      case BINARY -> compute.binary(i.node().op(), a, aAt, b, bAt, out, outAt, n);
      case CLAMP -> compute.clamp(a, aAt, (Bounds) i.node().attribute(), out, outAt, n);
      case GATE -> compute.gate(a, aAt, b, bAt, (Bounds) i.node().attribute(), out, outAt, n);
      case MULTIPLY_ADD ->
          compute.multiplyAdd(
              a, aAt, b, bAt, array(i.c(), frame, file), offset(i.c(), row), out, outAt, n);
      case AFFINE ->
          compute.affine(a, aAt, scalar(i.b(), frame, 1), scalar(i.c(), frame, 0), out, outAt, n);
      case SCALE_ROWS -> compute.scaleRows(a, aAt, b, bAt, out, outAt, rows, columns);
      case FILL -> compute.fill(out, outAt, n, compute.get(a, 0));
      case REPEAT_ROW -> compute.copy(a, 0, 0, out, outAt, columns, rows, columns);
      case EXPAND_COLUMN -> compute.expand(a, aAt, out, outAt, rows, columns);
      case ROW_SUMS -> compute.rowSums(a, aAt, out, outAt, rows, columns, spare);
      case CLEAR -> compute.fill(out, outAt, n, 0);
      case ACCUMULATE -> compute.accumulate(a, aAt, 1, out, outAt, n);
      case TOTAL -> compute.rowSums(a, aAt, out, 0, 1, n, spare);
      case COLUMN_SUMS -> {
        for (int left = rows; left > 1; left = (left + 1) / 2) {
          compute.accumulate(a, aAt + (left + 1) / 2 * columns, 1, a, aAt, left / 2 * columns);
        }
        compute.copy(a, aAt, 0, out, 0, 0, 1, columns);
      }
    }
  }

  private A array(Place place, Frame<A> frame, A file) {
    return place.register() ? file : frame.get(place.index());
  }

  private int offset(Place place, int row) {
    return place.register() ? place.index() * registerSize : row * place.perRow();
  }

  private double scalar(Place place, Frame<A> frame, double absent) {
    return place.isNone() ? absent : compute.get(frame.get(place.index()), 0);
  }
}
