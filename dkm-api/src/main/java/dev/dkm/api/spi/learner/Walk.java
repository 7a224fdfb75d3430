package dev.dkm.api.spi.learner;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Rows that lead from some features to those of one example, a column at a time. Row 0 has none of
 * the example's columns, and the last has all. A network predicts them much faster than other rows
 * of their width.
 */
public final class Walk extends RowsView {
  private final double[] start;
  private final double[] end;

  /** For each column and for each feature, the first row in which it is the example's. */
  private final int[] columnTurns;

  private final int[] turns;

  /** The columns are taken in an order, which has each once. */
  public Walk(double[] start, Rows examples, int example, List<Integer> order) {
    super(examples, order.size() + 1, row -> example);
    this.start = start.clone();
    this.end = new double[start.length];
    examples.features(example, end);
    this.columnTurns = new int[order.size()];
    IntStream.range(0, order.size()).forEach(i -> columnTurns[order.get(i)] = i + 1);
    this.turns = new int[start.length];
    for (int column = 0, at = 0; column < columnTurns.length; column++) {
      int first = at;
      at += examples.columns().get(column).width();
      Arrays.fill(turns, first, at, columnTurns[column]);
    }
  }

  /** The first row in which a feature is the example's. */
  public int turn(int feature) {
    return turns[feature];
  }

  @Override
  public void features(int row, double[] into) {
    for (int j = 0; j < turns.length; j++) {
      into[j] = row < turns[j] ? start[j] : end[j];
    }
  }

  @Override
  public List<Integer> unknown(int row) {
    List<Integer> all = super.unknown(row);
    return all.isEmpty() ? all : all.stream().filter(column -> row >= columnTurns[column]).toList();
  }
}
