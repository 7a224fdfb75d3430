package dev.dkm.files.format;

import dev.dkm.api.math.Matrix;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * How a matrix's entries lie in a file, row by row. Each keeps every bit, and the file holds its
 * ordinal.
 */
enum Layout {
  FULL,

  /** The lower triangle alone. */
  LOWER,

  /**
   * A bit for each entry, and float32 for those that are not 0. It suits a model's training rows.
   */
  SPARSE;

  /** Below this many entries the saving does not matter. */
  private static final int FEWEST_SPARSE = 1024;

  static Layout of(Matrix m) {
    if (m.rows() == m.columns()
        && IntStream.range(0, m.rows())
            .allMatch(
                i -> IntStream.range(i + 1, m.columns()).allMatch(j -> isZero(m.get(i, j))))) {
      return LOWER;
    }
    return (long) m.rows() * m.columns() >= FEWEST_SPARSE
            && Arrays.stream(m.toArray()).allMatch(value -> value == (float) value)
        ? SPARSE
        : FULL;
  }

  long bytes(Matrix m) {
    long size = (long) m.rows() * m.columns();
    return this == SPARSE
        ? (size + 7) / 8
            + Float.BYTES * Arrays.stream(m.toArray()).filter(value -> !isZero(value)).count()
        : Double.BYTES * entries(m.rows(), m.columns());
  }

  void write(Matrix m, DataOutputStream out) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate(Math.toIntExact(bytes(m)));
    double[] values = m.toArray();
    if (this == SPARSE) {
      BitSet filled = new BitSet();
      IntStream.range(0, values.length).filter(at -> !isZero(values[at])).forEach(filled::set);
      buffer.put(filled.toByteArray()).position((values.length + 7) / 8);
      filled.stream().forEach(at -> buffer.putFloat((float) values[at]));
    } else {
      for (int i = 0; i < m.rows(); i++) {
        for (int j = 0; j < (this == LOWER ? i + 1 : m.columns()); j++) {
          buffer.putDouble(values[i * m.columns() + j]);
        }
      }
    }
    out.write(buffer.array());
  }

  /** Allocates no more than the body's bytes can fill. */
  Matrix read(int rows, int columns, ByteBuffer body) throws EOFException {
    long entries = entries(rows, columns);
    if ((this == LOWER && rows != columns)
        || entries > Integer.MAX_VALUE - 64
        || (this == SPARSE ? (entries + 7) / 8 : entries * Double.BYTES) > body.remaining()) {
      throw new EOFException();
    }
    if (this != SPARSE) {
      return Matrix.of(rows, columns, (i, j) -> this == LOWER && j > i ? 0 : body.getDouble());
    }
    byte[] bits = new byte[(int) ((entries + 7) / 8)];
    body.get(bits);
    BitSet filled = BitSet.valueOf(bits);
    return Matrix.of(rows, columns, (i, j) -> filled.get(i * columns + j) ? body.getFloat() : 0);
  }

  private long entries(long rows, long columns) {
    return this == LOWER ? rows * (rows + 1) / 2 : rows * columns;
  }

  private static boolean isZero(double value) {
    return Double.doubleToRawLongBits(value) == 0;
  }
}
