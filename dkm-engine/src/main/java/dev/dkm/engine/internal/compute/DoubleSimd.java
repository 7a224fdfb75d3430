package dev.dkm.engine.internal.compute;

import dev.dkm.api.internal.Bounds;
import dev.dkm.api.internal.Op;
import jdk.incubator.vector.DoubleVector;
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

  @Override
  public int lanes() {
    return LANES;
  }

  @Override
  public void copy(
      double[] from,
      int fromAt,
      int fromStep,
      double[] to,
      int toAt,
      int toStep,
      int rows,
      int columns) {
    if (columns == fromStep && columns == toStep) {
      System.arraycopy(from, fromAt, to, toAt, rows * columns);
    } else if (columns == PACK) {
      copyPack(from, fromAt, fromStep, to, toAt, toStep, rows);
    } else {
      super.copy(from, fromAt, fromStep, to, toAt, toStep, rows, columns);
    }
  }

  private static void copyPack(
      double[] from, int fromAt, int fromStep, double[] to, int toAt, int toStep, int rows) {
    for (int i = 0; i < rows; i++) {
      for (int j = 0; j < PACK; j += LANES) {
        DoubleVector.fromArray(S, from, fromAt + i * fromStep + j)
            .intoArray(to, toAt + i * toStep + j);
      }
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
  public void binary(
      Op op, double[] a, int aAt, double[] b, int bAt, double[] out, int outAt, int n) {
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
  public void gate(
      double[] a, int aAt, double[] b, int bAt, Bounds bounds, double[] out, int outAt, int n) {
    DoubleVector floor = DoubleVector.broadcast(S, (double) bounds.floor());
    DoubleVector ceiling = DoubleVector.broadcast(S, (double) bounds.ceiling());
    DoubleVector zero = DoubleVector.zero(S);
    for (int i = 0; i < n; i += LANES) {
      DoubleVector x = DoubleVector.fromArray(S, a, aAt + i);
      zero.blend(zero.blend(DoubleVector.fromArray(S, b, bAt + i), floor.lt(x)), x.lt(ceiling))
          .intoArray(out, outAt + i);
    }
  }

  @Override
  public void multiplyAdd(
      double[] a,
      int aAt,
      double[] b,
      int bAt,
      double[] c,
      int cAt,
      double[] out,
      int outAt,
      int n) {
    for (int i = 0; i < n; i += LANES) {
      DoubleVector.fromArray(S, a, aAt + i)
          .fma(DoubleVector.fromArray(S, b, bAt + i), DoubleVector.fromArray(S, c, cAt + i))
          .intoArray(out, outAt + i);
    }
  }

  @Override
  public void affine(
      double[] a, int aAt, @Wide double scale, @Wide double shift, double[] out, int outAt, int n) {
    DoubleVector times = DoubleVector.broadcast(S, (double) scale);
    DoubleVector plus = DoubleVector.broadcast(S, (double) shift);
    for (int i = 0; i < n; i += LANES) {
      DoubleVector.fromArray(S, a, aAt + i).fma(times, plus).intoArray(out, outAt + i);
    }
  }

  @Override
  public void accumulate(double[] a, int aAt, @Wide double scale, double[] out, int outAt, int n) {
    DoubleVector times = DoubleVector.broadcast(S, (double) scale);
    int whole = n - n % LANES;
    for (int i = 0; i < whole; i += LANES) {
      DoubleVector.fromArray(S, a, aAt + i)
          .fma(times, DoubleVector.fromArray(S, out, outAt + i))
          .intoArray(out, outAt + i);
    }
    for (int i = whole; i < n; i++) {
      out[outAt + i] = Math.fma(a[aAt + i], (double) scale, out[outAt + i]);
    }
  }

  @Override
  public void claim(
      double[] a, double[] out, int at, double[] max, int maxAt, double[] rest, int n) {
    DoubleVector zero = DoubleVector.zero(S);
    int whole = n - n % LANES;
    for (int i = 0; i < whole; i += LANES) {
      DoubleVector left = DoubleVector.fromArray(S, rest, i);
      DoubleVector taken =
          zero.blend(
              left,
              DoubleVector.fromArray(S, a, at + i).eq(DoubleVector.fromArray(S, max, maxAt + i)));
      taken.intoArray(out, at + i);
      left.sub(taken).intoArray(rest, i);
    }
    claim(a, out, at, max, maxAt, rest, whole, n);
  }

  @Override
  public void combine(
      double[] a, int[] at, @Wide double[] weights, double[] out, int outAt, int n) {
    DoubleVector w0 = DoubleVector.broadcast(S, (double) weights[0]);
    DoubleVector w1 = DoubleVector.broadcast(S, (double) weights[1]);
    DoubleVector w2 = DoubleVector.broadcast(S, (double) weights[2]);
    DoubleVector w3 = DoubleVector.broadcast(S, (double) weights[3]);
    DoubleVector w4 = DoubleVector.broadcast(S, (double) weights[4]);
    int a0 = at[0];
    int a1 = at[1];
    int a2 = at[2];
    int a3 = at[3];
    int a4 = at[4];
    for (int i = 0; i < n; i += LANES) {
      DoubleVector sum =
          DoubleVector.fromArray(S, a, a1 + i)
              .fma(w1, DoubleVector.fromArray(S, a, a0 + i).mul(w0));
      sum =
          DoubleVector.fromArray(S, a, a3 + i)
              .fma(w3, DoubleVector.fromArray(S, a, a2 + i).fma(w2, sum));
      DoubleVector.fromArray(S, a, a4 + i).fma(w4, sum).intoArray(out, outAt + i);
    }
  }

  @Override
  public void scaleRows(
      double[] a,
      int aAt,
      double[] column,
      int at,
      double[] out,
      int outAt,
      int rows,
      int columns) {
    if (columns == 2 * LANES) {
      scalePairs(a, aAt, column, at, out, outAt, rows);
      return;
    }
    for (int i = 0; i < rows; i++) {
      DoubleVector value = DoubleVector.broadcast(S, column[at + i]);
      for (int j = i * columns, end = j + columns; j < end; j += step) {
        DoubleVector.fromArray(S, a, aAt + j).mul(value).intoArray(out, outAt + j);
      }
    }
  }

  /** Rows of two vectors, as one flat loop. The narrowest layers are also the largest. */
  private static void scalePairs(
      double[] a, int aAt, double[] column, int at, double[] out, int outAt, int rows) {
    for (int i = 0; i < rows; i++) {
      DoubleVector value = DoubleVector.broadcast(S, column[at + i]);
      DoubleVector.fromArray(S, a, aAt + 2 * LANES * i)
          .mul(value)
          .intoArray(out, outAt + 2 * LANES * i);
      DoubleVector.fromArray(S, a, aAt + LANES + 2 * LANES * i)
          .mul(value)
          .intoArray(out, outAt + LANES + 2 * LANES * i);
    }
  }

  @Override
  public void expand(double[] column, int at, double[] out, int outAt, int rows, int columns) {
    for (int i = 0; i < rows; i++) {
      DoubleVector value = DoubleVector.broadcast(S, column[at + i]);
      for (int j = 0; j < columns; j += step) {
        value.intoArray(out, outAt + i * columns + j);
      }
    }
  }

  @Override
  public void rowSums(
      double[] a, int aAt, double[] out, int outAt, int rows, int columns, double[] scratch) {
    if (columns < 2 * LANES || LANES < 4) {
      super.rowSums(a, aAt, out, outAt, rows, columns, scratch);
      return;
    }
    int whole = columns - columns % LANES;
    if (whole == 2 * LANES && whole == columns) {
      foldPairs(a, aAt, scratch, rows);
    } else {
      fold(a, aAt, scratch, rows, columns, whole);
    }
    for (int i = 0; i < rows; i++) {
      double sum = 0;
      for (int j = 0; j < LANES; j += 4) {
        sum +=
            (scratch[i * LANES + j] + scratch[i * LANES + j + 1])
                + (scratch[i * LANES + j + 2] + scratch[i * LANES + j + 3]);
      }
      out[outAt + i] = sum;
    }
    for (int j = whole; j < columns; j++) {
      for (int i = 0; i < rows; i++) {
        out[outAt + i] += a[aAt + i * columns + j];
      }
    }
  }

  /** Adds each row's whole vectors into one. */
  private void fold(double[] a, int aAt, double[] sums, int rows, int columns, int whole) {
    for (int i = 0; i < rows; i++) {
      DoubleVector sum = DoubleVector.fromArray(S, a, aAt + i * columns);
      for (int j = LANES; j < whole; j += step) {
        sum = sum.add(DoubleVector.fromArray(S, a, aAt + i * columns + j));
      }
      sum.intoArray(sums, i * LANES);
    }
  }

  private static void foldPairs(double[] a, int aAt, double[] sums, int rows) {
    for (int i = 0; i < rows * LANES; i += LANES) {
      DoubleVector.fromArray(S, a, aAt + 2 * i)
          .add(DoubleVector.fromArray(S, a, aAt + LANES + 2 * i))
          .intoArray(sums, i);
    }
  }

  @Override
  public void multiplyPacked(Tile<double[]> tile) {
    if (tile.width == LANES) {
      DoubleTiles.packedNarrow(tile);
    } else {
      DoubleTiles.packed(tile);
    }
  }

  @Override
  public void multiplyAdjacent(Tile<double[]> tile) {
    if (tile.width == LANES) {
      DoubleTiles.adjacentNarrow(tile);
    } else if (tile.rows == TILE_ROWS) {
      DoubleTiles.adjacent(tile);
    } else {
      DoubleTiles.adjacentShort(tile);
    }
  }

  private static void sqrt(double[] a, int aAt, double[] out, int outAt, int n) {
    for (int i = 0; i < n; i += LANES) {
      DoubleVector.fromArray(S, a, aAt + i).sqrt().intoArray(out, outAt + i);
    }
  }

  private static void add(
      double[] a, int aAt, double[] b, int bAt, double[] out, int outAt, int n) {
    for (int i = 0; i < n; i += LANES) {
      DoubleVector.fromArray(S, a, aAt + i)
          .add(DoubleVector.fromArray(S, b, bAt + i))
          .intoArray(out, outAt + i);
    }
  }

  private static void subtract(
      double[] a, int aAt, double[] b, int bAt, double[] out, int outAt, int n) {
    for (int i = 0; i < n; i += LANES) {
      DoubleVector.fromArray(S, a, aAt + i)
          .sub(DoubleVector.fromArray(S, b, bAt + i))
          .intoArray(out, outAt + i);
    }
  }

  private static void multiply(
      double[] a, int aAt, double[] b, int bAt, double[] out, int outAt, int n) {
    for (int i = 0; i < n; i += LANES) {
      DoubleVector.fromArray(S, a, aAt + i)
          .mul(DoubleVector.fromArray(S, b, bAt + i))
          .intoArray(out, outAt + i);
    }
  }

  private static void divide(
      double[] a, int aAt, double[] b, int bAt, double[] out, int outAt, int n) {
    for (int i = 0; i < n; i += LANES) {
      DoubleVector.fromArray(S, a, aAt + i)
          .div(DoubleVector.fromArray(S, b, bAt + i))
          .intoArray(out, outAt + i);
    }
  }

  private static void max(
      double[] a, int aAt, double[] b, int bAt, double[] out, int outAt, int n) {
    for (int i = 0; i < n; i += LANES) {
      DoubleVector x = DoubleVector.fromArray(S, a, aAt + i);
      DoubleVector y = DoubleVector.fromArray(S, b, bAt + i);
      x.blend(y, x.lt(y)).intoArray(out, outAt + i);
    }
  }

  private static void greater(
      double[] a, int aAt, double[] b, int bAt, double[] out, int outAt, int n) {
    DoubleVector zero = DoubleVector.zero(S);
    DoubleVector one = DoubleVector.broadcast(S, (double) 1);
    for (int i = 0; i < n; i += LANES) {
      zero.blend(
              one, DoubleVector.fromArray(S, b, bAt + i).lt(DoubleVector.fromArray(S, a, aAt + i)))
          .intoArray(out, outAt + i);
    }
  }
}
