package dev.dkm.engine;

import dev.dkm.api.math.Shape;
import dev.dkm.engine.Frame.Scratch;
import dev.dkm.engine.internal.compute.Compute;
import dev.dkm.engine.internal.compute.Formula;
import dev.dkm.engine.internal.compute.Operands;
import java.util.List;
import java.util.function.Consumer;

/**
 * Runs a fused formula over strips of whole rows, and finishes its sums. A loop of one column runs
 * as a single row, which fills the vectors.
 */
final class Loop<A> implements Step<A> {
  /**
   * The cursors of operands that have the loop's shape, of those with an entry for each row, and of
   * those that stay.
   */
  static final int MATRIX = 0;

  static final int COLUMN = 1;
  static final int FIXED = 2;

  /** Each sum has a cursor of its own, from this one on. */
  static final int SUMS = 3;

  /** Short enough that float32 sums stay accurate, and the rows' partial sums in the L1 cache. */
  private static final int STRIP_ROWS = 128;

  private static final int NARROW_STRIP = 2048;
  private static final int PARALLEL_ENTRIES = 1 << 15;

  private final Shape shape;
  private final Consumer<Operands<A>> body;
  private final Consumer<Operands<A>> laneSums;
  private final int[] slots;
  private final Sum[] sums;
  private final Workers workers;
  private final int strip;

  /** A row's length in whole vectors. */
  private final int padded;

  /** The scratch that each sum takes. */
  private final int room;

  /** What a sum runs over. */
  enum Over {
    EACH_ROW,
    EACH_COLUMN,
    ALL
  }

  record Sum(Over over, int slot) {}

  /** Array 0 is the sums' scratch, and the others are in the slots. */
  Loop(
      Compute<A> compute,
      Shape shape,
      Formula formula,
      int[] slots,
      List<Sum> sums,
      Workers workers) {
    this.shape = shape;
    this.body = compute.routines().loop(formula);
    this.laneSums = compute.routines().laneSums();
    this.slots = slots;
    this.sums = sums.toArray(new Sum[0]);
    this.padded = (shape.columns() + compute.lanes() - 1) & -compute.lanes();
    this.room =
        Math.max(STRIP_ROWS * compute.lanes(), (Formula.RUNNING_ROWS + 1) * padded) + Compute.SLACK;
    this.strip = shape.columns() == 1 ? NARROW_STRIP : STRIP_ROWS;
    // A ragged row runs on into the next, which must not be another thread's.
    boolean divisible =
        padded == shape.columns() && sums.stream().allMatch(sum -> sum.over() == Over.EACH_ROW);
    this.workers = divisible && shape.size() >= PARALLEL_ENTRIES ? workers : Workers.SERIAL;
  }

  @Override
  public void run(Frame<A> frame) {
    int rows = frame.rows(shape);
    if (workers.count() == 1) {
      run(frame, 0, rows);
    } else {
      int share = Math.max(1, PARALLEL_ENTRIES / 4 / padded);
      workers.forEach(
          (rows + share - 1) / share,
          (worker, task) ->
              run(frame.of(worker), task * share, Math.min(rows, (task + 1) * share)));
    }
  }

  private void run(Frame<A> frame, int first, int end) {
    A scratch = frame.scratch(Scratch.FIRST, sums.length * room);
    for (int s = 0; s < sums.length; s++) {
      frame.compute.fill(
          scratch,
          s * room,
          sums[s].over() == Over.EACH_ROW ? 0 : (Formula.RUNNING_ROWS + 1) * padded,
          0);
    }
    for (int row = first; row < end; row += strip) {
      int rows = Math.min(strip, end - row);
      body.accept(operands(frame, scratch, row, rows));
      for (int s = 0; s < sums.length; s++) {
        endStrip(frame, scratch, s, row, rows);
      }
    }
    for (int s = 0; s < sums.length; s++) {
      int totals = totals(s);
      if (sums[s].over() == Over.ALL) {
        for (int left = shape.columns(); left > 1; left = (left + 1) / 2) {
          frame.compute.accumulate(scratch, totals + (left + 1) / 2, 1, scratch, totals, left / 2);
        }
      }
      if (sums[s].over() != Over.EACH_ROW) {
        frame.compute.copy(
            scratch,
            totals,
            0,
            frame.get(sums[s].slot()),
            0,
            0,
            1,
            sums[s].over() == Over.ALL ? 1 : shape.columns());
      }
    }
  }

  private Operands<A> operands(Frame<A> frame, A scratch, int row, int rows) {
    int columns = shape.columns();
    Operands<A> o =
        frame
            .operands
            .array(0, scratch)
            .cursor(MATRIX, row * columns, columns)
            .cursor(COLUMN, row, 1)
            .cursor(FIXED, 0, 0);
    for (int i = 0; i < slots.length; i++) {
      o.array(i + 1, frame.get(slots[i]));
    }
    for (int s = 0; s < sums.length; s++) {
      o.cursor(
          SUMS + s, s * room, sums[s].over() == Over.EACH_ROW ? frame.compute.lanes() : padded);
    }
    return columns == 1 ? o.size(1, rows) : o.size(rows, columns);
  }

  private void endStrip(Frame<A> frame, A scratch, int s, int row, int rows) {
    int at = s * room;
    if (shape.columns() == 1) {
      laneSums.accept(frame.operands.place(0, scratch, at, 0).size(1, 1));
      frame.compute.accumulate(scratch, at, 1, scratch, totals(s), 1);
    } else if (sums[s].over() == Over.EACH_ROW) {
      laneSums.accept(frame.operands.place(0, scratch, at, 0).size(rows, 1));
      frame.compute.copy(scratch, at, rows, frame.get(sums[s].slot()), row, rows, 1, rows);
    } else {
      for (int running = 0; running < Math.min(rows, Formula.RUNNING_ROWS); running++) {
        frame.compute.accumulate(
            scratch, at + running * padded, 1, scratch, totals(s), shape.columns());
      }
      frame.compute.fill(scratch, at, Formula.RUNNING_ROWS * padded, 0);
    }
  }

  private int totals(int sum) {
    return sum * room + Formula.RUNNING_ROWS * padded;
  }
}
