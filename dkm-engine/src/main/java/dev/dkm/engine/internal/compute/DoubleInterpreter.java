package dev.dkm.engine.internal.compute;

import dev.dkm.engine.internal.compute.Formula.Term;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.numbers.gamma.Digamma;
import org.apache.commons.numbers.gamma.LogGamma;

/**
 * One term at a time, over strips of rows that fit the L1 cache. Each register is an array of its
 * own, indexed from 0, which lets the JIT vectorise the arithmetic.
 */
final class DoubleInterpreter implements Interpreter<double[]> {
  private static final int STRIP = 4096 / Double.BYTES;
  private static final int MANTISSA = Double.SIZE == 64 ? 52 : 23;

  private final Term[] terms;
  private final int[] outputs;
  private final int[][] inputs;
  private final int registers;

  DoubleInterpreter(Formula formula) {
    terms = formula.terms().toArray(new Term[0]);
    outputs = formula.registers();
    inputs = new int[terms.length][4];
    int last = 0;
    for (int t = 0; t < terms.length; t++) {
      last = Math.max(last, outputs[t]);
      for (int i = 0; i < terms[t].inputs().size(); i++) {
        inputs[t][i] = outputs[terms[t].inputs().get(i)];
      }
    }
    registers = last + 1;
  }

  @Override
  public void run(Operands<double[]> o, int first) {
    int width = o.columns - first;
    int strip = Math.max(1, STRIP / width);
    List<double[]> file = o.registers(registers, Math.max(STRIP, width));
    for (int row = 0; row < o.rows; row += strip) {
      int rows = Math.min(strip, o.rows - row);
      for (int t = 0; t < terms.length; t++) {
        Term term = terms[t];
        double[] out = file.get(outputs[t]);
        int[] in = inputs[t];
        if (term.code().isFixed()) {
          if (row == 0) {
            Arrays.fill(
                out,
                0,
                rows * width,
                term.code() == Code.CONSTANT
                    ? (double) term.constant()
                    : o.arrays[term.array()][o.at[term.cursor()]]);
          }
        } else if (term.array() >= 0) {
          move(term, o, term.code().writes() ? file.get(in[0]) : out, row, rows, first);
        } else {
          apply(
              term.code(),
              file.get(in[0]),
              file.get(in[1]),
              file.get(in[2]),
              file.get(in[3]),
              out,
              rows * width);
        }
      }
    }
  }

  private static void move(
      Term term, Operands<double[]> o, double[] register, int row, int rows, int first) {
    double[] array = o.arrays[term.array()];
    int step = o.step[term.cursor()];
    int start = o.at[term.cursor()];
    int at = start + row * step;
    int width = o.columns - first;
    switch (term.code()) {
      case COLUMN -> expand(array, at, step, register, rows, width);
      case LOAD ->
          DoubleCompute.copyBlock(array, at + first, step, register, 0, width, rows, width);
      case STORE ->
          DoubleCompute.copyBlock(register, 0, width, array, at + first, step, rows, width);
      case ROW_SUM -> {
        for (int i = 0; i < rows; i++) {
          sumVectors(register, i * width, width, array, at + i * step, o.lanes);
        }
      }
      default -> {
        for (int i = 0; i < rows; i++) {
          addRow(
              register,
              i * width,
              array,
              start + (row + i) % Formula.RUNNING_ROWS * step + first,
              width);
        }
      }
    }
  }

  private static void expand(double[] column, int at, int step, double[] out, int rows, int width) {
    for (int i = 0; i < rows; i++) {
      Arrays.fill(out, i * width, (i + 1) * width, column[at + i * step]);
    }
  }

  private static void sumVectors(
      double[] row, int at, int width, double[] out, int outAt, int lanes) {
    for (int lane = 0; lane < lanes; lane++) {
      double sum = 0;
      for (int j = lane; j < width; j += lanes) {
        sum += row[at + j];
      }
      out[outAt + lane] = sum;
    }
  }

  private static void addRow(double[] row, int at, double[] out, int outAt, int width) {
    for (int j = 0; j < width; j++) {
      out[outAt + j] += row[at + j];
    }
  }

  /** Each loop is a method of its own, which the JIT compiles quickly and only if it is used. */
  private static void apply(
      Code code, double[] a, double[] b, double[] c, double[] d, double[] out, int n) {
    switch (code) {
      case ADD -> add(a, b, out, n);
      case SUBTRACT -> subtract(a, b, out, n);
      case MULTIPLY -> multiply(a, b, out, n);
      case DIVIDE -> divide(a, b, out, n);
      case FMA -> fma(a, b, c, out, n);
      case SQRT -> sqrt(a, out, n);
      case IF_LESS -> ifLess(a, b, c, d, out, n);
      case POWER -> power(a, out, n);
      default -> {
        for (int i = 0; i < n; i++) {
          out[i] = rare(code, a[i], b[i], c[i], d[i]);
        }
      }
    }
  }

  private static double rare(Code code, double a, double b, double c, double d) {
    return switch (code) {
      case ABS -> Math.abs(a);
      case IF_EQUAL -> a == b ? c : d;
      case EXPONENT ->
          Double.longBitsToDouble(
              (Double.doubleToRawLongBits(a) >>> MANTISSA)
                  | Double.doubleToRawLongBits((double) (1L << MANTISSA)));
      case LOG_GAMMA -> (double) LogGamma.value(a);
      case DIGAMMA -> (double) Digamma.value(a);
      default -> throw new IllegalArgumentException(code + " is not arithmetic");
    };
  }

  private static void add(double[] a, double[] b, double[] out, int n) {
    for (int i = 0; i < n; i++) {
      out[i] = a[i] + b[i];
    }
  }

  private static void subtract(double[] a, double[] b, double[] out, int n) {
    for (int i = 0; i < n; i++) {
      out[i] = a[i] - b[i];
    }
  }

  private static void multiply(double[] a, double[] b, double[] out, int n) {
    for (int i = 0; i < n; i++) {
      out[i] = a[i] * b[i];
    }
  }

  private static void divide(double[] a, double[] b, double[] out, int n) {
    for (int i = 0; i < n; i++) {
      out[i] = a[i] / b[i];
    }
  }

  private static void fma(double[] a, double[] b, double[] c, double[] out, int n) {
    for (int i = 0; i < n; i++) {
      out[i] = DoubleCompute.fma(a[i], b[i], c[i]);
    }
  }

  private static void sqrt(double[] a, double[] out, int n) {
    for (int i = 0; i < n; i++) {
      out[i] = (double) Math.sqrt(a[i]);
    }
  }

  private static void ifLess(double[] a, double[] b, double[] c, double[] d, double[] out, int n) {
    for (int i = 0; i < n; i++) {
      out[i] = a[i] < b[i] ? c[i] : d[i];
    }
  }

  private static void power(double[] a, double[] out, int n) {
    for (int i = 0; i < n; i++) {
      out[i] = Double.longBitsToDouble(Double.doubleToRawLongBits(a[i]) << MANTISSA);
    }
  }
}
