package dev.dkm.engine.internal.compute;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The arguments of one call of a {@link Formula}. A term's entry in row r and column j lies at
 * {@code at[cursor] + r * step[cursor] + j} in its array. One thread reuses it, so that streaming
 * allocates nothing.
 */
public final class Operands<A> {
  private final Compute<A> compute;
  private final List<A> registers = new ArrayList<>();
  private int registerSize;

  A[] arrays;
  int[] at = {};
  int[] step = {};
  int rows;
  int columns;

  /** The length of a vector, as a variable. */
  final int lanes;

  /** 0, 1, 2 and so on, for a vector. */
  final A laneNumbers;

  public Operands(Compute<A> compute) {
    this.compute = compute;
    this.arrays = compute.arrays(0);
    this.lanes = compute.lanes();
    this.laneNumbers = compute.allocate(lanes);
    for (int lane = 0; lane < lanes; lane++) {
      compute.fill(laneNumbers, lane, 1, lane);
    }
  }

  public Operands<A> array(int index, A array) {
    if (index >= arrays.length) {
      arrays = Arrays.copyOf(arrays, index + 1);
    }
    arrays[index] = array;
    return this;
  }

  public Operands<A> cursor(int index, int start, int perRow) {
    if (index >= at.length) {
      at = Arrays.copyOf(at, index + 1);
      step = Arrays.copyOf(step, index + 1);
    }
    at[index] = start;
    step[index] = perRow;
    return this;
  }

  /** Sets {@code count} cursors whose starts lie evenly apart. */
  public Operands<A> cursors(int first, int count, int start, int apart, int perRow) {
    for (int i = 0; i < count; i++) {
      cursor(first + i, start + i * apart, perRow);
    }
    return this;
  }

  /** Sets the array and the cursor of one index. */
  public Operands<A> place(int index, A array, int start, int perRow) {
    return array(index, array).cursor(index, start, perRow);
  }

  /** Both are at least 1. */
  public Operands<A> size(int rowCount, int columnCount) {
    rows = rowCount;
    columns = columnCount;
    return this;
  }

  /** The interpreter's registers. */
  List<A> registers(int count, int size) {
    if (size > registerSize) {
      registerSize = size;
      registers.clear();
    }
    while (registers.size() < count) {
      registers.add(compute.allocate(registerSize));
    }
    return registers;
  }
}
