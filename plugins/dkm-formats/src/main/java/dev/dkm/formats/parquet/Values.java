package dev.dkm.formats.parquet;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;

/**
 * Some consecutive cells of a column, which are null for gaps.
 *
 * @param bytes about the memory that they take
 */
record Values(IntFunction<?> cells, long bytes) {
  private static final int OBJECT_BYTES = 48;

  /** Equal cells in a run of so many different ones share an object. */
  private static final int MOST_SHARED = 1 << 14;

  /** Numbers stay as their bits until they are asked for. */
  static Values read(ColumnReader reader, Meaning meaning, int rows) {
    PrimitiveType.PrimitiveTypeName type =
        reader.getDescriptor().getPrimitiveType().getPrimitiveTypeName();
    int filled = reader.getDescriptor().getMaxDefinitionLevel();
    if (type.javaType == Binary.class) {
      return objects(reader, meaning, rows, filled);
    }
    long[] bits = new long[rows];
    BitSet gaps = new BitSet();
    for (int row = 0; row < rows; row++, reader.consume()) {
      if (reader.getCurrentDefinitionLevel() < filled) {
        gaps.set(row);
        continue;
      }
      bits[row] =
          switch (type) {
            case BOOLEAN -> reader.getBoolean() ? 1 : 0;
            case INT32 -> reader.getInteger();
            case FLOAT -> Float.floatToRawIntBits(reader.getFloat());
            case DOUBLE -> Double.doubleToRawLongBits(reader.getDouble());
            default -> reader.getLong();
          };
    }
    if (!(meaning.example() instanceof Number)) {
      // A time beyond the calendar should fail now, and not when it is first looked at.
      LongSummaryStatistics range = Arrays.stream(bits).summaryStatistics();
      LongStream.of(range.getMin(), range.getMax())
          .mapToObj(meaning.ofBits())
          .forEach(Objects::requireNonNull);
    }
    return new Values(
        row -> gaps.get(row) ? null : meaning.ofBits().apply(bits[row]), (long) Long.BYTES * rows);
  }

  private static Values objects(ColumnReader reader, Meaning meaning, int rows, int filled) {
    Object[] cells = new Object[rows];
    Map<Binary, Object> seen = new HashMap<>();
    long bytes = (long) Integer.BYTES * rows;
    for (int row = 0; row < rows; row++, reader.consume()) {
      if (reader.getCurrentDefinitionLevel() == filled) {
        Binary stored = reader.getBinary();
        cells[row] = seen.get(stored);
        if (cells[row] == null) {
          cells[row] = meaning.ofBytes().apply(stored.getBytes());
          bytes += OBJECT_BYTES + stored.length();
          if (seen.size() < MOST_SHARED) {
            seen.put(stored.copy(), cells[row]);
          }
        }
      }
    }
    return new Values(row -> cells[row], bytes);
  }
}
