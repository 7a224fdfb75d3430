package dev.dkm.formats;

import dev.dkm.api.Listener;
import dev.dkm.api.Options;
import dev.dkm.data.CsvConverter;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Reads the flat columns of a Parquet file. */
final class ParquetReader implements CsvConverter {
  private static final int JULIAN_1970 = 2_440_588;

  @Override
  public int suitability(Path path) {
    String start = Conversions.start(path);
    return start.startsWith("PAR1") && start.indexOf('\0') > 0 ? 20 : 0;
  }

  @Override
  public Options convert(Path path, Options options, Listener listener, Writer csv)
      throws IOException {
    try {
      Rows.write(path, listener, csv);
      return Conversions.HEADED;
    } catch (RuntimeException | NoClassDefFoundError e) {
      throw new IOException(
          "it is not a whole Parquet file with Snappy, Zstandard, gzip or no compression: "
              + e.getMessage(),
          e);
    }
  }

  /** A class of its own, so that the library loads only for a Parquet file. */
  private static final class Rows {
    static void write(Path path, Listener listener, Writer csv) throws IOException {
      try (ParquetFileReader file =
          ParquetFileReader.open(
              new LocalInputFile(path),
              ParquetReadOptions.builder(new PlainParquetConfiguration()).build())) {
        List<Type> all = file.getFileMetaData().getSchema().getFields();
        List<Type> flat =
            all.stream()
                .filter(
                    type ->
                        type.isPrimitive()
                            && !type.isRepetition(Type.Repetition.REPEATED)
                            && !type.getName().startsWith("__index_level_"))
                .toList();
        all.stream()
            .filter(type -> !flat.contains(type))
            .forEach(
                type ->
                    listener.note(
                        "Column '" + type.getName() + "' is left out: it is nested, or an index."));
        MessageType schema = new MessageType("table", flat);
        file.setRequestedSchema(schema);
        Conversions.write(csv, flat.stream().map(Type::getName));
        for (PageReadStore pages = file.readNextRowGroup();
            pages != null;
            pages = file.readNextRowGroup()) {
          RecordReader<Group> rows =
              new ColumnIOFactory()
                  .getColumnIO(schema)
                  .getRecordReader(pages, new GroupRecordConverter(schema));
          for (long i = 0; i < pages.getRowCount(); i++) {
            Group row = rows.read();
            // A gap is spelled out, or a last row of gaps would be taken for padding.
            Conversions.write(
                csv,
                IntStream.range(0, flat.size())
                    .mapToObj(
                        j ->
                            row.getFieldRepetitionCount(j) == 0
                                ? "NaN"
                                : text(row, j, flat.get(j).asPrimitiveType())));
          }
        }
      }
    }

    private static String text(Group row, int j, PrimitiveType type) {
      LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
      return switch (type.getPrimitiveTypeName()) {
        case BOOLEAN -> Boolean.toString(row.getBoolean(j, 0));
        case FLOAT -> Float.toString(row.getFloat(j, 0));
        case DOUBLE -> Conversions.number(row.getDouble(j, 0));
        case INT32 ->
            whole(
                meaning instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation bits
                        && !bits.isSigned()
                    ? Integer.toUnsignedLong(row.getInteger(j, 0))
                    : row.getInteger(j, 0),
                meaning);
        case INT64 -> whole(row.getLong(j, 0), meaning);
        case INT96 -> {
          NanoTime time = NanoTime.fromBinary(row.getInt96(j, 0));
          yield Conversions.time(
              LocalDate.ofEpochDay((long) time.getJulianDay() - JULIAN_1970)
                  .atStartOfDay()
                  .plusNanos(time.getTimeOfDayNanos()));
        }
        case BINARY, FIXED_LEN_BYTE_ARRAY ->
            meaning instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal
                ? new BigDecimal(new BigInteger(row.getBinary(j, 0).getBytes()), decimal.getScale())
                    .toString()
                : row.getBinary(j, 0).toStringUsingUTF8();
      };
    }

    private static String whole(long value, @Nullable LogicalTypeAnnotation meaning) {
      if (meaning instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation stamp) {
        return Conversions.time(
            LocalDateTime.ofInstant(
                Instant.EPOCH.plus(value, ChronoUnit.valueOf(stamp.getUnit().name())),
                ZoneOffset.UTC));
      }
      if (meaning instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal) {
        return BigDecimal.valueOf(value, decimal.getScale()).toString();
      }
      return meaning instanceof LogicalTypeAnnotation.DateLogicalTypeAnnotation
          ? LocalDate.ofEpochDay(value).toString()
          : Long.toString(value);
    }
  }
}
