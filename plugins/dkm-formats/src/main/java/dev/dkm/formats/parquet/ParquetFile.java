package dev.dkm.formats.parquet;

import com.google.common.collect.Maps;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.PrimitiveType;

/** One open file, of which the flat columns are read in order. */
final class ParquetFile implements Closeable {
  private static final int TAIL = 8;
  private static final String SPARK = "org.apache.spark.sql.parquet.row.metadata";

  /**
   * A flat column.
   *
   * @param leaf its place among a row group's chunks
   */
  private record Flat(SchemaElement field, int leaf, Meaning meaning) {}

  private final FileChannel channel;
  private final FileMetaData footer;
  private final Map<String, Flat> columns = new LinkedHashMap<>();
  private final List<String> nested = new ArrayList<>();
  private final Map<String, ColumnReader> readers = new HashMap<>();
  private int group = -1;
  private long left;

  /** It closes the channel. */
  ParquetFile(FileChannel channel) throws IOException {
    this.channel = channel;
    ByteBuffer tail =
        ByteBuffer.wrap(from(Math.max(0, channel.size() - TAIL)).readNBytes(TAIL))
            .order(ByteOrder.LITTLE_ENDIAN);
    String ending = new String(tail.array(), StandardCharsets.ISO_8859_1);
    if (!ending.endsWith("PAR1")) {
      throw new IOException(ending.endsWith("PARE") ? "it is encrypted" : "it is cut short");
    }
    this.footer = Util.readFileMetaData(from(channel.size() - TAIL - tail.getInt()));
    Map<String, String> notes = new HashMap<>();
    Objects.requireNonNullElse(footer.getKey_value_metadata(), List.<KeyValue>of())
        .forEach(note -> notes.put(note.getKey(), note.getValue()));
    Map<String, ArrowSchema.Hint> hints =
        Optional.ofNullable(notes.get(ArrowSchema.KEY)).map(ArrowSchema::read).orElse(Map.of());
    Iterator<SchemaElement> fields = footer.getSchema().listIterator(1);
    for (int leaf = 0; fields.hasNext(); ) {
      SchemaElement field = fields.next();
      String name = field.getName();
      boolean elapsed =
          field.getType() == Type.INT64
              && (notes
                      .getOrDefault(SPARK, "")
                      .contains("\"name\":\"" + name + "\",\"type\":\"interval ")
                  || (field.getConverted_type() == ConvertedType.TIME_MICROS
                      && String.valueOf(footer.getCreated_by()).startsWith("fastparquet")));
      if (field.getNum_children() > 0
          || field.getRepetition_type() == FieldRepetitionType.REPEATED) {
        nested.add(name);
      } else if (columns.put(
              name,
              new Flat(
                  field,
                  leaf,
                  Meaning.of(field, hints.getOrDefault(name, ArrowSchema.Hint.NONE), elapsed)))
          != null) {
        throw new IOException("two columns are named '" + name + "'");
      }
      leaf += leaves(field, fields);
    }
  }

  Map<String, Meaning> meanings() {
    return new LinkedHashMap<>(Maps.transformValues(columns, Flat::meaning));
  }

  /** The columns of lists, maps and records. */
  List<String> nested() {
    return nested;
  }

  /** Whether a column has no type, since all its cells are gaps. */
  boolean isVoid(String name) {
    return Optional.ofNullable(Objects.requireNonNull(columns.get(name)).field.getLogicalType())
        .filter(LogicalType::isSetUNKNOWN)
        .isPresent();
  }

  /** The rows that can be taken at once; 0 at the end. */
  long available() throws IOException {
    while (left <= 0 && group + 1 < footer.getRow_groupsSize()) {
      RowGroup next = footer.getRow_groups().get(++group);
      left = next.getNum_rows();
      for (Flat column : left > 0 ? columns.values() : List.<Flat>of()) {
        readers.put(
            column.field.getName(),
            reader(column.field, next.getColumns().get(column.leaf).getMeta_data()));
      }
    }
    return Math.max(0, left);
  }

  /** Each column's values in the next rows. */
  Map<String, Values> take(int rows) {
    left -= rows;
    Map<String, Values> values = new HashMap<>();
    columns.forEach(
        (name, column) ->
            values.put(
                name,
                Values.read(Objects.requireNonNull(readers.get(name)), column.meaning, rows)));
    return values;
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  private ColumnReader reader(SchemaElement field, ColumnMetaData chunk) throws IOException {
    if (chunk.getNum_values() != left) {
      throw new IOException(
          "column '"
              + field.getName()
              + "' has "
              + chunk.getNum_values()
              + " values for "
              + left
              + " rows");
    }
    PrimitiveType type =
        new PrimitiveType(
            org.apache.parquet.schema.Type.Repetition.OPTIONAL,
            PrimitiveType.PrimitiveTypeName.valueOf(
                field.getType() == Type.BYTE_ARRAY ? "BINARY" : field.getType().name()),
            field.getType_length(),
            field.getName());
    long dictionary = chunk.getDictionary_page_offset();
    return new ColumnReaderImpl(
        new ColumnDescriptor(
            new String[] {field.getName()},
            type,
            0,
            field.getRepetition_type() == FieldRepetitionType.OPTIONAL ? 1 : 0),
        new Pages(
            from(
                dictionary > 0
                    ? Math.min(dictionary, chunk.getData_page_offset())
                    : chunk.getData_page_offset()),
            chunk),
        new PrimitiveConverter() {},
        null);
  }

  /** Passes over a field's children, and counts the columns that are stored for it. */
  private static int leaves(SchemaElement field, Iterator<SchemaElement> rest) {
    int leaves = 0;
    SchemaElement next = field;
    for (int open = 1; open > 0; next = open > 0 ? rest.next() : next) {
      leaves += next.getNum_children() > 0 ? 0 : 1;
      open += Math.max(0, next.getNum_children()) - 1;
    }
    return leaves;
  }

  /** Each stream has a position of its own. */
  private InputStream from(long start) {
    return new BufferedInputStream(
        new InputStream() {
          private long at = start;

          @Override
          public int read(byte[] into, int offset, int length) throws IOException {
            int count = channel.read(ByteBuffer.wrap(into, offset, length), at);
            at += Math.max(0, count);
            return count;
          }

          @Override
          public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 255;
          }
        });
  }
}
