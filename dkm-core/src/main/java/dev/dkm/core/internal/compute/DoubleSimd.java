package dev.dkm.core.internal.compute;

import dev.dkm.api.internal.Bounds;
import jdk.incubator.vector.DoubleVector;
import dev.dkm.api.internal.Op;
import jdk.incubator.vector.VectorSpecies;
/**
 * Vector loops. Each is a small method that passes no vector to another, since a call that the JIT
 * fails to inline would put the vectors on the heap.
 */
final class DoubleSimd extends DoublePlain {
  static final VectorSpecies<Double> S = DoubleVector.SPECIES_PREFERRED;
  static final int LANES = S.length();

  /** Not a constant, so that short inner loops are spared the set-up of unrolling. */
  private final int step = LANES;

  @Override public int lanes() { return LANES; }

  @Override
  public void copy(double[] from, int fromAt, int fromStep, double[] to, int toAt, int toStep, int rows, int columns) {
    if (columns % LANES != 0 || columns > 4 * LANES) {
      super.copy(from, fromAt, fromStep, to, toAt, toStep, rows, columns);
      return;
    }
    for (int i = 0; i < rows; i++) {
      for (int j = 0; j < columns; j += step) { DoubleVector.fromArray(S, from, fromAt + i * fromStep + j).intoArray(to, toAt + i * toStep + j); }
    }
  }

  @Override
  public void unary(Op op, double[] a, int aAt, double[] out, int outAt, int n, double[] scratch) {
    switch (op) {
      case SQRT -> sqrt(a, aAt, out, outAt, n);
      case EXP -> DoubleFunctions.exp(a, aAt, out, outAt, n);
      case LOG -> DoubleFunctions.log(a, aAt, out, outAt, n, scratch);
      case ACOS -> DoubleFunctions.acos(a, aAt, out, outAt, n, scratch);
      case BROADCAST -> System.arraycopy(a, aAt, out, outAt, n);
      default -> super.unary(op, a, aAt, out, outAt, n, scratch);
    }
  }

  @Override
  public void binary(Op op, double[] a, int aAt, double[] b, int bAt, double[] out, int outAt, int n) {
    switch (op) {
      case ADD -> add(a, aAt, b, bAt, out, outAt, n);
      case SUBTRACT -> subtract(a, aAt, b, bAt, out, outAt, n);
      case MULTIPLY -> multiply(a, aAt, b, bAt, out, outAt, n);
      case DIVIDE -> divide(a, aAt, b, bAt, out, outAt, n);
      case MAX -> max(a, aAt, b, bAt, out, outAt, n);
      case GREATER -> greater(a, aAt, b, bAt, out, outAt, n);
      default -> super.binary(op, a, aAt, b, bAt, out, outAt, n);
    }
  }

  @Override
  public void clamp(double[] a, int aAt, Bounds bounds, double[] out, int outAt, int n) {
    DoubleVector floor = DoubleVector.broadcast(S, (double) bounds.floor());
    DoubleVector ceiling = DoubleVector.broadcast(S, (double) bounds.ceiling());
    for (int i = 0; i < n; i += LANES) {
      DoubleVector x = DoubleVector.fromArray(S, a, aAt + i);
      x.blend(floor, x.lt(floor)).blend(ceiling, ceiling.lt(x)).intoArray(out, outAt + i);
    }
  }

  @Override
  public void gate(double[] a, int aAt, double[] b, int bAt, Bounds bounds, double[] out, int outAt, int n) {
    DoubleVector floor = DoubleVector.broadcast(S, (double) bounds.floor());
    DoubleVector ceiling = DoubleVector.broadcast(S, (double) bounds.ceiling());
    DoubleVector zero = DoubleVector.zero(S);
    for (int i = 0; i < n; i += LANES) {
      DoubleVector x = DoubleVector.fromArray(S, a, aAt + i);
      zero.blend(zero.blend(DoubleVector.fromArray(S, b, bAt + i), floor.lt(x)), x.lt(ceiling)).intoArray(out, outAt + i);
    }
  }

  @Override public void multiplyAdd(double[] a, int aAt, double[] b, int bAt, double[] c, int cAt, double[] out, int outAt, int n) {
    for (int i = 0; i < n; i += LANES) { DoubleVector.fromArray(S, a, aAt + i).fma(DoubleVector.fromArray(S, b, bAt + i), DoubleVector.fromArray(S, c, cAt + i)).intoArray(out, outAt + i); }
  }

  @Override
  public void affine(double[] a, int aAt, @Wide double scale, @Wide double shift, double[] out, int outAt, int n) {
    DoubleVector times = DoubleVector.broadcast(S, (double) scale);
    DoubleVector plus = DoubleVector.broadcast(S, (double) shift);
    for (int i = 0; i < n; i += LANES) { DoubleVector.fromArray(S, a, aAt + i).fma(times, plus).intoArray(out, outAt + i); }
  }

  @Override
  public void accumulate(double[] a, int aAt, @Wide double scale, double[] out, int outAt, int n) {
    DoubleVector times = DoubleVector.broadcast(S, (double) scale);
    int whole = n - n % LANES;
    for (int i = 0; i < whole; i += LANES) { DoubleVector.fromArray(S, a, aAt + i).fma(times, DoubleVector.fromArray(S, out, outAt + i)).intoArray(out, outAt + i); }
    for (int i = whole; i < n; i++) { out[outAt + i] = Math.fma(a[aAt + i], (double) scale, out[outAt + i]); }
  }

  @Override
  public void expand(double[] column, int at, double[] out, int outAt, int rows, int columns) {
    for (int i = 0; i < rows; i++) {
      DoubleVector value = DoubleVector.broadcast(S, column[at + i]);
      for (int j = 0; j < columns; j += step) { value.intoArray(out, outAt + i * columns + j); }
    }
  }

  @Override
  public void rowSums(double[] a, int aAt, double[] out, int outAt, int rows, int columns, double[] scratch) {
    if (columns < 2 * LANES || LANES < 4) {
      super.rowSums(a, aAt, out, outAt, rows, columns, scratch);
      return;
    }
    int whole = columns - columns % LANES;
    for (int i = 0; i < rows; i++) {
      DoubleVector sum = DoubleVector.fromArray(S, a, aAt + i * columns);
      for (int j = LANES; j < whole; j += step) { sum = sum.add(DoubleVector.fromArray(S, a, aAt + i * columns + j)); }
      sum.intoArray(scratch, i * LANES);
    }
    for (int i = 0; i < rows; i++) {
      double sum = 0;
      for (int j = i * LANES, end = j + LANES; j < end; j += 4) { sum += (scratch[j] + scratch[j + 1]) + (scratch[j + 2] + scratch[j + 3]); }
      for (int j = whole; j < columns; j++) { sum += a[aAt + i * columns + j]; }
      out[outAt + i] = sum;
    }
  }

  @Override
  public void multiplyPacked(Tile<double[]> tile) {
    if (tile.width == LANES) { DoubleTiles.packedNarrow(tile); } else { DoubleTiles.packed(tile); }
  }

  @Override
  public void multiplyAdjacent(Tile<double[]> tile) {
    if (tile.width == LANES) { DoubleTiles.adjacentNarrow(tile); }
    else if (tile.rows == TILE_ROWS) { DoubleTiles.adjacent(tile); }
    else { DoubleTiles.adjacentShort(tile); }
  }

  private static void sqrt(double[] a, int aAt, double[] out, int outAt, int n) {
    for (int i = 0; i < n; i += LANES) { DoubleVector.fromArray(S, a, aAt + i).sqrt().intoArray(out, outAt + i); }
  }

  private static void add(double[] a, int aAt, double[] b, int bAt, double[] out, int outAt, int n) {
 for (int i = 0; i < n; i += LANES) { DoubleVector.fromArray(S, a, aAt + i).add(DoubleVector.fromArray(S, b, bAt + i)).intoArray(out, outAt + i); }
}

  private static void subtract(double[] a, int aAt, double[] b, int bAt, double[] out, int outAt, int n) {
 for (int i = 0; i < n; i += LANES) { DoubleVector.fromArray(S, a, aAt + i).sub(DoubleVector.fromArray(S, b, bAt + i)).intoArray(out, outAt + i); }
}

  private static void multiply(double[] a, int aAt, double[] b, int bAt, double[] out, int outAt, int n) {
 for (int i = 0; i < n; i += LANES) { DoubleVector.fromArray(S, a, aAt + i).mul(DoubleVector.fromArray(S, b, bAt + i)).intoArray(out, outAt + i); }
}

  private static void divide(double[] a, int aAt, double[] b, int bAt, double[] out, int outAt, int n) {
 for (int i = 0; i < n; i += LANES) { DoubleVector.fromArray(S, a, aAt + i).div(DoubleVector.fromArray(S, b, bAt + i)).intoArray(out, outAt + i); }
}

  private static void max(double[] a, int aAt, double[] b, int bAt, double[] out, int outAt, int n) {
    for (int i = 0; i < n; i += LANES) {
      DoubleVector x = DoubleVector.fromArray(S, a, aAt + i);
      DoubleVector y = DoubleVector.fromArray(S, b, bAt + i);
      x.blend(y, x.lt(y)).intoArray(out, outAt + i);
    }
  }

  private static void greater(double[] a, int aAt, double[] b, int bAt, double[] out, int outAt, int n) {
    DoubleVector zero = DoubleVector.zero(S);
    DoubleVector one = DoubleVector.broadcast(S, (double) 1);
    for (int i = 0; i < n; i += LANES) { zero.blend(one, DoubleVector.fromArray(S, b, bAt + i).lt(DoubleVector.fromArray(S, a, aAt + i))).intoArray(out, outAt + i); }
  }
}
