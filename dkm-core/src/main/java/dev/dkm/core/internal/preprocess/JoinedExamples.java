package dev.dkm.core.internal.preprocess;

/** Two sets of examples, numbered as one. */
record JoinedExamples(Examples first, Examples second) implements Examples {
  @Override
  public int size() {
    return first.size() + second.size();
  }

  @Override
  public void features(int row, double[] into) {
    part(row).features(within(row), into);
  }

  @Override
  public void targets(int row, double[] into) {
    part(row).targets(within(row), into);
  }

  @Override
  public double target(int row, int index) {
    return part(row).target(within(row), index);
  }

  @Override
  public double side(int row, int index) {
    return part(row).side(within(row), index);
  }

  @Override
  public double side(int row, int index, double level) {
    return part(row).side(within(row), index, level);
  }

  @Override
  public double weight(int row) {
    return part(row).weight(within(row));
  }

  private Examples part(int row) {
    return row < first.size() ? first : second;
  }

  private int within(int row) {
    return row < first.size() ? row : row - first.size();
  }
}
