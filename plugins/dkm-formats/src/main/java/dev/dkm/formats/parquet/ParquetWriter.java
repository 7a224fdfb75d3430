package dev.dkm.formats.parquet;

import com.google.common.io.CountingOutputStream;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import io.airlift.compress.Compressor;
import io.airlift.compress.snappy.SnappyCompressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.ByteBufferAllocator;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.plain.BooleanPlainValuesWriter;
import org.apache.parquet.column.values.plain.FixedLenByteArrayPlainValuesWriter;
import org.apache.parquet.column.values.plain.PlainValuesWriter;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridValuesWriter;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/**
 * Writes tables as the row groups of one Parquet file. Declared columns keep their types, and text
 * that is all numbers becomes numbers.
 */
public final class ParquetWriter {
  private static final byte[] MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);
  private static final int ROWS_IN_PAGE = 1 << 13;
  private static final int SLAB = 1 << 10;
  private static final int PAGE_BYTES = 1 << 20;

  private final CountingOutputStream out;
  private final ColumnTypes types = new ColumnTypes();
  private final List<RowGroup> groups = new ArrayList<>();
  private List<String> names = List.of();
  private List<Storage> storages = List.of();

  /** It leaves the stream open. */
  public ParquetWriter(OutputStream stream) throws IOException {
    out = new CountingOutputStream(stream);
    out.write(MAGIC);
  }

  /**
   * Looks at rows that will be written, whose columns come first in the file. All must be seen
   * before any is written, unless their columns' types are the same throughout.
   */
  public void survey(Table part) {
    types.add(part);
  }

  /** Appends rows. */
  public void write(Table part) throws IOException {
    if (names.isEmpty()) {
      types.add(part);
      names = part.columns().stream().map(Column::name).toList();
      storages =
          IntStream.range(0, names.size()).mapToObj(types::example).map(Storage::of).toList();
    }
    if (part.rows() > 0) {
      long start = out.getCount();
      List<ColumnChunk> chunks = new ArrayList<>();
      for (int j = 0; j < names.size(); j++) {
        chunks.add(chunk(j, types.cells(part, j), part.rows()));
      }
      groups.add(new RowGroup(chunks, out.getCount() - start, part.rows()));
    }
  }

  /** Writes the footer. */
  public void end() throws IOException {
    List<SchemaElement> schema =
        new ArrayList<>(List.of(new SchemaElement("schema").setNum_children(names.size())));
    IntStream.range(0, names.size())
        .forEach(j -> schema.add(storages.get(j).field().setName(names.get(j))));
    long start = out.getCount();
    Util.writeFileMetaData(
        new FileMetaData(1, schema, groups.stream().mapToLong(RowGroup::getNum_rows).sum(), groups)
            .setCreated_by("dkm")
            .setKey_value_metadata(
                List.of(
                    new KeyValue(ArrowSchema.KEY).setValue(ArrowSchema.write(names, storages)))),
        out);
    BytesUtils.writeIntLittleEndian(out, (int) (out.getCount() - start));
    out.write(MAGIC);
  }

  private ColumnChunk chunk(int column, IntFunction<Optional<?>> cells, int rows)
      throws IOException {
    long start = out.getCount();
    long spared = 0;
    for (int from = 0; from < rows; from += ROWS_IN_PAGE) {
      spared += page(storages.get(column), cells, from, Math.min(rows, from + ROWS_IN_PAGE));
    }
    long size = out.getCount() - start;
    return new ColumnChunk(start)
        .setMeta_data(
            new ColumnMetaData(
                storages.get(column).field().getType(),
                List.of(Encoding.PLAIN, Encoding.RLE),
                List.of(names.get(column)),
                CompressionCodec.SNAPPY,
                rows,
                size + spared,
                size,
                start));
  }

  /** Returns the bytes that packing spares. */
  private int page(Storage storage, IntFunction<Optional<?>> cells, int from, int to)
      throws IOException {
    ByteBufferAllocator heap = HeapByteBufferAllocator.getInstance();
    try (ValuesWriter filled =
            new RunLengthBitPackingHybridValuesWriter(1, SLAB, PAGE_BYTES, heap);
        ValuesWriter values =
            switch (storage.field().getType()) {
              case BOOLEAN -> new BooleanPlainValuesWriter();
              case FIXED_LEN_BYTE_ARRAY ->
                  new FixedLenByteArrayPlainValuesWriter(
                      storage.field().getType_length(), SLAB, PAGE_BYTES, heap);
              default -> new PlainValuesWriter(SLAB, PAGE_BYTES, heap);
            }) {
      for (int row = from; row < to; row++) {
        Optional<?> cell = cells.apply(row);
        filled.writeInteger(cell.isPresent() ? 1 : 0);
        cell.ifPresent(value -> storage.put().accept(values, value));
      }
      ByteArrayOutputStream plain = new ByteArrayOutputStream();
      BytesInput.concat(filled.getBytes(), values.getBytes()).writeAllTo(plain);
      Compressor snappy = new SnappyCompressor();
      byte[] packed = new byte[snappy.maxCompressedLength(plain.size())];
      int size = snappy.compress(plain.toByteArray(), 0, plain.size(), packed, 0, packed.length);
      Util.writePageHeader(
          new PageHeader(PageType.DATA_PAGE, plain.size(), size)
              .setData_page_header(
                  new DataPageHeader(to - from, Encoding.PLAIN, Encoding.RLE, Encoding.RLE)),
          out);
      out.write(packed, 0, size);
      return plain.size() - size;
    }
  }
}
