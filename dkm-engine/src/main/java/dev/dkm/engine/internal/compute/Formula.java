package dev.dkm.engine.internal.compute;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The body of a loop over rows and columns. It holds no sizes, so loops of any shape share its
 * code.
 *
 * @param ragged whether it sums rows that may end inside a vector
 */
public record Formula(List<Term> terms, boolean ragged) {
  /** The rows that {@link Code#COLUMN_SUM} adds to. */
  public static final int RUNNING_ROWS = 4;

  /**
   * One operation.
   *
   * @param inputs earlier terms, by index
   * @param array with {@code cursor}, the place among the {@link Operands} that it reads or writes;
   *     otherwise -1
   */
  public record Term(Code code, List<Integer> inputs, double constant, int array, int cursor) {
    // Spelled out, since linking a record's own methods takes milliseconds at every start.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Term that
          && code == that.code
          && inputs.equals(that.inputs)
          && Double.compare(constant, that.constant) == 0
          && array == that.array
          && cursor == that.cursor;
    }

    @Override
    public int hashCode() {
      return Objects.hash(code.ordinal(), inputs, constant, array, cursor);
    }
  }

  int arrays() {
    return 1 + terms.stream().mapToInt(Term::array).max().orElseThrow();
  }

  int cursors() {
    return 1 + terms.stream().mapToInt(Term::cursor).max().orElseThrow();
  }

  /**
   * A register for each term's value. A term may take that of an input which nothing reads later.
   */
  int[] registers() {
    int[] lastUse = new int[terms.size()];
    for (int t = 0; t < terms.size(); t++) {
      for (int input : terms.get(t).inputs()) {
        lastUse[input] = t;
      }
    }
    int[] registers = new int[terms.size()];
    Deque<Integer> free = new ArrayDeque<>();
    for (int t = 0, count = 0; t < terms.size(); t++) {
      for (int input : terms.get(t).inputs()) {
        if (lastUse[input] == t && !terms.get(input).code().isFixed()) {
          free.push(registers[input]);
          lastUse[input] = -1;
        }
      }
      Code code = terms.get(t).code();
      if (!code.writes()) {
        registers[t] = free.isEmpty() || code.isFixed() ? count++ : free.pop();
      }
    }
    return registers;
  }
}
