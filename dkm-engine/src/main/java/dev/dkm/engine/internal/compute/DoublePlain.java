package dev.dkm.engine.internal.compute;

import dev.dkm.api.internal.Bounds;
import dev.dkm.api.internal.Op;
import java.util.Arrays;

/**
 * Plain loops. The build derives the float32 twin of each class in this package from its float64
 * source.
 */
class DoublePlain implements Compute<double[]> {
  @Override
  public int bytes() {
    return Double.BYTES;
  }

  @Override
  public int lanes() {
    return 8;
  }

  @Override
  public double[] allocate(int length) {
    return new double[length + SLACK];
  }

  @Override
  public @Wide double get(double[] array, int at) {
    return array[at];
  }

  @Override
  public void fill(double[] array, int at, int length, @Wide double value) {
    Arrays.fill(array, at, at + length, (double) value);
  }

  @Override
  public void load(
      @Wide double[] from, int fromAt, int length, double[] to, int toAt, int run, int step) {
    for (int i = 0, at = toAt; i < length; i += run, at += step) {
      for (int j = 0; j < run; j++) {
        to[at + j] = (double) from[fromAt + i + j];
      }
    }
  }

  @Override
  public void addTo(@Wide double[] totals, double[] from, int length) {
    for (int i = 0; i < length; i++) {
      totals[i] += from[i];
    }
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
    for (int i = 0; i < rows; i++) {
      if (columns >= 8) {
        System.arraycopy(from, fromAt + i * fromStep, to, toAt + i * toStep, columns);
      } else {
        for (int j = 0; j < columns; j++) {
          to[toAt + i * toStep + j] = from[fromAt + i * fromStep + j];
        }
      }
    }
  }

  @Override
  public void copyTransposed(
      double[] from,
      int fromAt,
      int fromStep,
      double[] to,
      int toAt,
      int toStep,
      int rows,
      int columns) {
    for (int start = 0; start < rows; start += 64) {
      int count = Math.min(64, rows - start);
      for (int j = 0; j < columns; j++) {
        int source = fromAt + j * fromStep + start;
        for (int i = 0, target = toAt + start * toStep + j; i < count; i++, target += toStep) {
          to[target] = from[source + i];
        }
      }
    }
  }

  @Override
  public void gather(double[] from, int width, int[] columns, double[] to, int rows) {
    for (int i = 0; i < rows; i++) {
      for (int j = 0; j < columns.length; j++) {
        to[i * columns.length + j] = from[i * width + columns[j]];
      }
    }
  }

  @Override
  public void scatter(double[] from, int[] places, double[] to, int width, int rows) {
    Arrays.fill(to, 0, rows * width, 0);
    for (int i = 0; i < rows; i++) {
      for (int j = 0; j < places.length; j++) {
        to[i * width + places[j]] += from[i * places.length + j];
      }
    }
  }

  @Override
  public void unary(Op op, double[] a, int aAt, double[] out, int outAt, int n, double[] scratch) {
    for (int i = 0; i < n; i++) {
      out[outAt + i] = (double) Scalars.apply(op, a[aAt + i], 0);
    }
  }

  @Override
  public void binary(
      Op op, double[] a, int aAt, double[] b, int bAt, double[] out, int outAt, int n) {
    for (int i = 0; i < n; i++) {
      out[outAt + i] = (double) Scalars.apply(op, a[aAt + i], b[bAt + i]);
    }
  }

  @Override
  public void clamp(double[] a, int aAt, Bounds bounds, double[] out, int outAt, int n) {
    for (int i = 0; i < n; i++) {
      out[outAt + i] = (double) Scalars.clamp(a[aAt + i], bounds);
    }
  }

  @Override
  public void gate(
      double[] a, int aAt, double[] b, int bAt, Bounds bounds, double[] out, int outAt, int n) {
    for (int i = 0; i < n; i++) {
      out[outAt + i] =
          a[aAt + i] > (double) bounds.floor() && a[aAt + i] < (double) bounds.ceiling()
              ? b[bAt + i]
              : 0;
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
    for (int i = 0; i < n; i++) {
      out[outAt + i] = a[aAt + i] * b[bAt + i] + c[cAt + i];
    }
  }

  @Override
  public void affine(
      double[] a, int aAt, @Wide double scale, @Wide double shift, double[] out, int outAt, int n) {
    for (int i = 0; i < n; i++) {
      out[outAt + i] = a[aAt + i] * (double) scale + (double) shift;
    }
  }

  @Override
  public void accumulate(double[] a, int aAt, @Wide double scale, double[] out, int outAt, int n) {
    for (int i = 0; i < n; i++) {
      out[outAt + i] += a[aAt + i] * (double) scale;
    }
  }

  @Override
  public void claim(
      double[] a, double[] out, int at, double[] max, int maxAt, double[] rest, int n) {
    claim(a, out, at, max, maxAt, rest, 0, n);
  }

  static void claim(
      double[] a, double[] out, int at, double[] max, int maxAt, double[] rest, int from, int to) {
    for (int i = from; i < to; i++) {
      out[at + i] = a[at + i] == max[maxAt + i] ? rest[i] : 0;
      rest[i] -= out[at + i];
    }
  }

  @Override
  public void combine(
      double[] a, int[] at, @Wide double[] weights, double[] out, int outAt, int n) {
    Arrays.fill(out, outAt, outAt + n, 0);
    for (int term = 0; term < TERMS; term++) {
      accumulate(a, at[term], weights[term], out, outAt, n);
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
    for (int i = 0; i < rows; i++) {
      affine(a, aAt + i * columns, column[at + i], 0, out, outAt + i * columns, columns);
    }
  }

  @Override
  public void expand(double[] column, int at, double[] out, int outAt, int rows, int columns) {
    for (int i = 0; i < rows; i++) {
      Arrays.fill(out, outAt + i * columns, outAt + (i + 1) * columns, column[at + i]);
    }
  }

  @Override
  public void rowSums(
      double[] a, int aAt, double[] out, int outAt, int rows, int columns, double[] scratch) {
    for (int i = 0; i < rows; i++) {
      double sum = 0;
      for (int j = 0; j < columns; j++) {
        sum += a[aAt + i * columns + j];
      }
      out[outAt + i] = sum;
    }
  }

  @Override
  public void multiplyPacked(Tile<double[]> tile) {
    multiply(tile, TILE_ROWS, PACK);
  }

  @Override
  public void multiplyAdjacent(Tile<double[]> tile) {
    multiply(tile, tile.rows, 1);
  }

  private static void multiply(Tile<double[]> t, int rows, int gap) {
    double[] b = t.b;
    for (int i = 0; i < rows; i++) {
      for (int j = 0; j < t.width; j += 4) {
        int at = t.cAt + i * t.cStep + j;
        int startAt = t.startAt + i * t.startStep + j;
        double c0 = t.start[startAt];
        double c1 = t.start[startAt + 1];
        double c2 = t.start[startAt + 2];
        double c3 = t.start[startAt + 3];
        for (int k = t.from; k < t.to; k++) {
          double x = t.a[t.aAt + t.offsets[k] + i * gap];
          int row = t.bAt + k * t.width + j;
          c0 += x * b[row];
          c1 += x * b[row + 1];
          c2 += x * b[row + 2];
          c3 += x * b[row + 3];
        }
        t.c[at] = c0;
        t.c[at + 1] = c1;
        t.c[at + 2] = c2;
        t.c[at + 3] = c3;
      }
    }
  }
}
