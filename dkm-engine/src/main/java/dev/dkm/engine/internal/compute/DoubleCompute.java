package dev.dkm.engine.internal.compute;

import java.util.Arrays;

/**
 * Plain loops. The build derives the float32 twin of each class in this package from its float64
 * source.
 */
final class DoubleCompute extends Compute<double[]> {
  /** Shorter runs are copied down the rows, since starting a loop costs more than they do. */
  private static final int SHORT_RUN = 8;

  DoubleCompute() {
    super(Double.BYTES);
  }

  /** Without the instruction, {@link Math#fma} would be a thousand times slower. */
  static double fma(double a, double b, double c) {
    return Processor.HAS_FMA ? Math.fma(a, b, c) : a * b + c;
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
    if (run < SHORT_RUN) {
      for (int j = 0; j < run; j++) {
        for (int i = j, at = toAt + j; i < length; i += run, at += step) {
          to[at] = (double) from[fromAt + i];
        }
      }
      return;
    }
    for (int i = 0, at = toAt; i < length; i += run, at += step) {
      for (int j = 0; j < run; j++) {
        to[at + j] = (double) from[fromAt + i + j];
      }
    }
  }

  @Override
  public void addTo(@Wide double[] totals, int at, double[] from, int length) {
    for (int i = 0; i < length; i++) {
      totals[at + i] += from[i];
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
    copyBlock(from, fromAt, fromStep, to, toAt, toStep, rows, columns);
  }

  static void copyBlock(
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
    } else if (columns >= SHORT_RUN) {
      for (int i = 0; i < rows; i++) {
        System.arraycopy(from, fromAt + i * fromStep, to, toAt + i * toStep, columns);
      }
    } else {
      for (int j = 0; j < columns; j++) {
        for (int i = 0; i < rows; i++) {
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
    int i = 0;
    // Four rows at a time: more of them, a power of two apart, would evict each other.
    for (; i + 4 <= rows; i += 4) {
      for (int j = 0, source = fromAt + i, at = toAt + i * toStep;
          j < columns;
          j++, source += fromStep, at++) {
        to[at] = from[source];
        to[at + toStep] = from[source + 1];
        to[at + 2 * toStep] = from[source + 2];
        to[at + 3 * toStep] = from[source + 3];
      }
    }
    for (; i < rows; i++) {
      copyBlock(from, fromAt + i, fromStep, to, toAt + i * toStep, 1, columns, 1);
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
  public void accumulate(double[] a, int aAt, @Wide double scale, double[] out, int outAt, int n) {
    for (int i = 0; i < n; i++) {
      out[outAt + i] = fma(a[aAt + i], (double) scale, out[outAt + i]);
    }
  }

  @Override
  double[][] arrays(int count) {
    return new double[count][];
  }

  @Override
  Interpreter<double[]> interpreter(Formula formula) {
    return new DoubleInterpreter(formula);
  }

  @Override
  void sumLanes(Operands<double[]> o) {
    double[] vectors = o.arrays[0];
    int at = o.at[0];
    for (int n = o.rows * o.lanes / 2; n >= o.rows; n /= 2) {
      for (int i = 0; i < n; i++) {
        vectors[at + i] = vectors[at + 2 * i] + vectors[at + 2 * i + 1];
      }
    }
  }

  @Override
  void multiply(Tile<double[]> t) {
    for (int i = 0; i < t.rows; i += 2) {
      for (int j = 0; j < t.columns; j += 4) {
        multiply(t, i, Math.min(i + 1, t.rows - 1), j);
      }
    }
  }

  /** Four columns of two rows, which may be the same row. */
  private static void multiply(Tile<double[]> t, int upper, int lower, int j) {
    int u = t.startAt + upper * t.startStep + j;
    int l = t.startAt + lower * t.startStep + j;
    double u0 = t.start[u];
    double u1 = t.start[u + 1];
    double u2 = t.start[u + 2];
    double u3 = t.start[u + 3];
    double l0 = t.start[l];
    double l1 = t.start[l + 1];
    double l2 = t.start[l + 2];
    double l3 = t.start[l + 3];
    u = t.aAt + upper * t.aStep;
    l = t.aAt + lower * t.aStep;
    for (int k = t.from, at = t.bAt + k * t.bStep + j; k < t.to; k++, at += t.bStep) {
      double x = t.a[u + t.offsets[k]];
      double y = t.a[l + t.offsets[k]];
      u0 = fma(x, t.b[at], u0);
      l0 = fma(y, t.b[at], l0);
      u1 = fma(x, t.b[at + 1], u1);
      l1 = fma(y, t.b[at + 1], l1);
      u2 = fma(x, t.b[at + 2], u2);
      l2 = fma(y, t.b[at + 2], l2);
      u3 = fma(x, t.b[at + 3], u3);
      l3 = fma(y, t.b[at + 3], l3);
    }
    store(t, upper, j, u0, u1, u2, u3);
    store(t, lower, j, l0, l1, l2, l3);
  }

  private static void store(
      Tile<double[]> t, int row, int j, double c0, double c1, double c2, double c3) {
    int at = t.cAt + row * t.cStep + j;
    t.c[at] = c0;
    t.c[at + 1] = c1;
    if (j + 2 < t.columns) {
      t.c[at + 2] = c2;
      t.c[at + 3] = c3;
    }
  }
}
