package dev.dkm.formats.parquet;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** The pages of one column in one row group, read as they are needed. */
final class Pages implements PageReader {
  private final InputStream in;
  private final ColumnMetaData chunk;
  private PageHeader header;

  /** The stream starts at the first page. */
  Pages(InputStream in, ColumnMetaData chunk) throws IOException {
    this.in = in;
    this.chunk = chunk;
    this.header = Util.readPageHeader(in);
  }

  @Override
  public long getTotalValueCount() {
    return chunk.getNum_values();
  }

  @Override
  public @Nullable DictionaryPage readDictionaryPage() {
    if (header.getType() != PageType.DICTIONARY_PAGE) {
      return null;
    }
    try {
      DictionaryPage page =
          new DictionaryPage(
              unpacked(0),
              header.getDictionary_page_header().getNum_values(),
              encoding(header.getDictionary_page_header().getEncoding()));
      if (page.getDictionarySize() > header.getUncompressed_page_size()) {
        throw new IOException("a dictionary is larger than its page");
      }
      header = Util.readPageHeader(in);
      return page;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public DataPage readPage() {
    try {
      header = header.isSetType() ? header : Util.readPageHeader(in);
      DataPage page =
          header.getType() == PageType.DATA_PAGE
              ? first(header.getData_page_header())
              : second(header.getData_page_header_v2());
      header.unsetType();
      return page;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private DataPage first(DataPageHeader own) throws IOException {
    return new DataPageV1(
        unpacked(0),
        own.getNum_values(),
        header.getUncompressed_page_size(),
        null,
        encoding(own.getRepetition_level_encoding()),
        encoding(own.getDefinition_level_encoding()),
        encoding(own.getEncoding()));
  }

  /** In the second version the levels are never packed. */
  private DataPage second(DataPageHeaderV2 own) throws IOException {
    BytesInput repetitions = BytesInput.from(take(own.getRepetition_levels_byte_length()));
    BytesInput definitions = BytesInput.from(take(own.getDefinition_levels_byte_length()));
    int levels = (int) (repetitions.size() + definitions.size());
    return DataPageV2.uncompressed(
        own.getNum_rows(),
        own.getNum_nulls(),
        own.getNum_values(),
        repetitions,
        definitions,
        encoding(own.getEncoding()),
        own.isIs_compressed()
            ? unpacked(levels)
            : BytesInput.from(take(header.getCompressed_page_size() - levels)),
        null);
  }

  /** The rest of the page, after so many bytes. */
  private BytesInput unpacked(int taken) throws IOException {
    return BytesInput.from(
        Codecs.unpack(
            chunk.getCodec(),
            take(header.getCompressed_page_size() - taken),
            header.getUncompressed_page_size() - taken));
  }

  private byte[] take(int count) throws IOException {
    byte[] bytes = in.readNBytes(count);
    if (bytes.length < count) {
      throw new EOFException("a page is cut short");
    }
    return bytes;
  }

  private static Encoding encoding(org.apache.parquet.format.Encoding written) {
    return Encoding.valueOf(written.name());
  }
}
