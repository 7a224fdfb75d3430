package dev.dkm.spark;

import com.google.common.collect.AbstractIterator;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import java.io.Serial;
import java.io.Serializable;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/**
 * Rows in Spark's own binary form, each with its key in a last cell. Storing or shuffling them is
 * one copy.
 */
final class Block implements Serializable {
  /** About the most that one holds. */
  static final int BYTES = 1 << 22;

  @Serial private static final long serialVersionUID = 1;

  private int columns;
  private int size;

  /** Where each row starts, and then where the last ends. */
  private int[] bounds;

  private byte[] bytes;

  /** An empty one, with room for so many rows and bytes. */
  Block(int rows, int room) {
    bounds = new int[rows + 1];
    bytes = new byte[room];
  }

  static Block of(List<UnsafeRow> rows) {
    Block block = new Block(rows.size(), rows.stream().mapToInt(UnsafeRow::getSizeInBytes).sum());
    rows.forEach(block::add);
    return block;
  }

  /** Any number of rows. */
  static Iterator<Block> packed(Iterator<UnsafeRow> rows) {
    return new AbstractIterator<>() {
      private final Block buffer = new Block(0, 0);

      @Override
      protected @Nullable Block computeNext() {
        buffer.size = 0;
        while (buffer.bytes() < BYTES && rows.hasNext()) {
          buffer.add(rows.next());
        }
        return buffer.size == 0 ? endOfData() : buffer.trimmed();
      }
    };
  }

  static long key(UnsafeRow row) {
    return row.getLong(row.numFields() - 1);
  }

  /** By their keys, and then by their contents. */
  static int compare(UnsafeRow a, UnsafeRow b) {
    return key(a) != key(b)
        ? Long.compare(key(a), key(b))
        : Arrays.compare(a.getBytes(), b.getBytes());
  }

  void add(UnsafeRow row) {
    int end = bytes() + row.getSizeInBytes();
    bytes = Bytes.ensureCapacity(bytes, end, end / 2);
    bounds = Ints.ensureCapacity(bounds, size + 2, size / 2);
    row.writeToMemory(bytes, Platform.BYTE_ARRAY_OFFSET + bytes());
    bounds[++size] = end;
    columns = row.numFields();
  }

  /** Views of its rows. It is no list itself, or Kryo would take it apart. */
  List<UnsafeRow> rows() {
    return new AbstractList<>() {
      @Override
      public UnsafeRow get(int place) {
        UnsafeRow row = new UnsafeRow(columns);
        row.pointTo(
            bytes, Platform.BYTE_ARRAY_OFFSET + bounds[place], bounds[place + 1] - bounds[place]);
        return row;
      }

      @Override
      public int size() {
        return size;
      }
    };
  }

  int bytes() {
    return bounds[size];
  }

  /** A copy with no room to spare. */
  private Block trimmed() {
    Block copy = new Block(0, 0);
    copy.columns = columns;
    copy.size = size;
    copy.bounds = Arrays.copyOf(bounds, size + 1);
    copy.bytes = Arrays.copyOf(bytes, bytes());
    return copy;
  }
}
