package dev.dkm.files.format;

import dev.dkm.api.math.Matrix;
import java.math.BigInteger;
import java.util.Arrays;

/** Bytes as a row of whole numbers: their count, and then six in each. */
public final class Packing {
  private static final int EACH = 6;

  private Packing() {}

  public static Matrix of(byte[] bytes) {
    return Matrix.of(
        1,
        2 + bytes.length / EACH,
        (row, j) ->
            j == 0
                ? bytes.length
                : new BigInteger(1, Arrays.copyOfRange(bytes, (j - 1) * EACH, j * EACH))
                    .doubleValue());
  }

  public static byte[] bytes(Matrix packed) {
    byte[] bytes = new byte[(int) Math.min(packed.get(0, 0), EACH * (packed.columns() - 1.0))];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) ((long) packed.get(0, 1 + i / EACH) >> (Byte.SIZE * (EACH - 1 - i % EACH)));
    }
    return bytes;
  }
}
