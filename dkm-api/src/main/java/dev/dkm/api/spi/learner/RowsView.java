package dev.dkm.api.spi.learner;

import dev.dkm.api.spi.input.InputColumn;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;

/** Rows that each stand for one of some others. A subclass changes what it needs to. */
public class RowsView implements Rows {
  private final Rows base;
  private final int size;
  private final IntUnaryOperator source;

  /** So many rows, with the number among the others of each. */
  public RowsView(Rows base, int size, IntUnaryOperator source) {
    this.base = base;
    this.size = size;
    this.source = source;
  }

  /** The same rows. */
  public RowsView(Rows base) {
    this(base, base.size(), row -> row);
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public int width() {
    return base.width();
  }

  @Override
  public List<InputColumn> columns() {
    return base.columns();
  }

  @Override
  public void features(int row, double[] into) {
    base.features(source.applyAsInt(row), into);
  }

  @Override
  public double target(int row, int index) {
    return base.target(source.applyAsInt(row), index);
  }

  @Override
  public void targets(int row, double[] into) {
    base.targets(source.applyAsInt(row), into);
  }

  @Override
  public double side(int row, int index) {
    return base.side(source.applyAsInt(row), index);
  }

  @Override
  public double side(int row, int index, double level) {
    return base.side(source.applyAsInt(row), index, level);
  }

  @Override
  public double weight(int row) {
    return base.weight(source.applyAsInt(row));
  }

  @Override
  public int id(int row) {
    return base.id(source.applyAsInt(row));
  }

  @Override
  public double knownNoise(int row, double level) {
    return base.knownNoise(source.applyAsInt(row), level);
  }

  @Override
  public List<Integer> unknown(int row) {
    return base.unknown(source.applyAsInt(row));
  }

  @Override
  public List<String> flags(int row) {
    return base.flags(source.applyAsInt(row));
  }

  @Override
  public boolean isBound(int row) {
    return base.isBound(source.applyAsInt(row));
  }

  @Override
  public String place(int row) {
    return base.place(source.applyAsInt(row));
  }

  @Override
  public Optional<Graph> graph() {
    return base.graph();
  }

  @Override
  public int node(int row) {
    return base.node(source.applyAsInt(row));
  }
}
