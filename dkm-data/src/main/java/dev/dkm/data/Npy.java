package dev.dkm.data;

import dev.dkm.api.InputException;
import dev.dkm.api.data.Column;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One NumPy array of numbers or text. Pickled objects are never read. */
final class Npy {
  private static final Pattern TYPE =
      Pattern.compile("'descr':\\s*'([<>|=])(f[248]|[iu][1248]|b1|U[1-9]\\d{0,3})'");
  private static final Pattern SHAPE =
      Pattern.compile("'shape':\\s*\\(((?:\\s*\\d{1,9}L?\\s*,){1,4}(?:\\s*\\d{1,9}L?)?)\\s*\\)");

  final int[] shape;
  private final char kind;
  private final int itemSize;
  private final boolean columnMajor;
  private final ByteBuffer data;

  Npy(Source source) throws IOException {
    try (InputStream in = source.open()) {
      byte[] start = in.readNBytes(8);
      if (start.length < 8
          || !new String(start, 0, 6, StandardCharsets.ISO_8859_1).equals("\u0093NUMPY")) {
        throw new InputException(
            "%s is not a NumPy array; save it with numpy.savez.", source.name());
      }
      int length =
          ByteBuffer.wrap(Arrays.copyOf(source.take(in, start[6] == 1 ? 2 : 4), 4))
              .order(ByteOrder.LITTLE_ENDIAN)
              .getInt();
      String header =
          new String(
              source.take(in, (double) Integer.toUnsignedLong(length)),
              StandardCharsets.ISO_8859_1);
      Matcher type = TYPE.matcher(header);
      Matcher dimensions = SHAPE.matcher(header);
      if (!type.find() || !dimensions.find()) {
        throw new InputException(
            "%s is not a plain array of 1 to 4 dimensions; save it as float32, float64, integers or"
                + " strings.",
            source.name());
      }
      shape =
          Stream.of(dimensions.group(1).split("\\D+"))
              .filter(size -> !size.isEmpty())
              .mapToInt(Integer::parseInt)
              .toArray();
      kind = type.group(2).charAt(0);
      itemSize = Integer.parseInt(type.group(2).substring(1)) * (kind == 'U' ? 4 : 1);
      columnMajor = header.contains("True");
      double bytes = IntStream.of(shape).asDoubleStream().reduce(itemSize, (a, b) -> a * b);
      if (bytes == 0) {
        throw new InputException(
            "%s is empty; save an array with at least one row.", source.name());
      }
      data =
          ByteBuffer.wrap(source.take(in, bytes))
              .order(type.group(1).equals(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    }
  }

  int size() {
    return data.limit() / itemSize;
  }

  boolean isFloat() {
    return kind == 'f';
  }

  boolean isBoolean() {
    return kind == 'b';
  }

  boolean isText() {
    return kind == 'U';
  }

  /** Column j of the array seen as a matrix with a row for each index of the first dimension. */
  Column column(String name, int j) {
    IntStream indices = IntStream.range(0, shape[0]).map(row -> row * (size() / shape[0]) + j);
    return isText()
        ? Column.of(name, indices.mapToObj(this::text).toArray(String[]::new))
        : Column.of(name, indices.mapToDouble(this::number).toArray());
  }

  /** The element at a row-major index. */
  double number(int index) {
    int at = offset(index);
    if (kind == 'f' && itemSize == 2) {
      return half(data.getShort(at));
    }
    if (kind == 'f') {
      return itemSize == 4 ? data.getFloat(at) : data.getDouble(at);
    }
    double signed =
        switch (itemSize) {
          case 1 -> data.get(at);
          case 2 -> data.getShort(at);
          case 4 -> data.getInt(at);
          default -> (double) data.getLong(at);
        };
    return kind == 'u' && signed < 0 ? signed + Math.scalb(1.0, 8 * itemSize) : signed;
  }

  /** Java 17 has no float16. */
  private static double half(short bits) {
    int exponent = (bits >> 10) & 31;
    int fraction = bits & 1023;
    double size =
        exponent == 31
            ? Double.NaN
            : Math.scalb(exponent == 0 ? 2.0 * fraction : 1024.0 + fraction, exponent - 25);
    return bits < 0 ? -size : size;
  }

  private String text(int index) {
    return new String(
            data.array(),
            offset(index),
            itemSize,
            Charset.forName(data.order() == ByteOrder.BIG_ENDIAN ? "UTF-32BE" : "UTF-32LE"))
        .replace("\0", "");
  }

  private int offset(int index) {
    if (!columnMajor) {
      return index * itemSize;
    }
    int at = 0;
    for (int axis = shape.length - 1, rest = index; axis >= 0; rest /= shape[axis--]) {
      at = at * shape[axis] + rest % shape[axis];
    }
    return at * itemSize;
  }
}
