package dev.dkm.formats.parquet;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.dkm.api.data.Column;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.ToIntFunction;
import org.apache.arrow.flatbuf.Date;
import org.apache.arrow.flatbuf.DateUnit;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.FixedSizeBinary;
import org.apache.arrow.flatbuf.FloatingPoint;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Precision;
import org.apache.arrow.flatbuf.Time;
import org.apache.arrow.flatbuf.Timestamp;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.UUIDType;
import org.apache.parquet.io.api.Binary;

/**
 * How a column of one type is written.
 *
 * @param field without its name
 * @param put writes a value that is no gap
 * @param arrowKind with {@code arrowType}, the same in Arrow's terms
 */
record Storage(
    SchemaElement field,
    BiConsumer<ValuesWriter, Object> put,
    byte arrowKind,
    ToIntFunction<FlatBufferBuilder> arrowType) {
  private static final int DECIMAL_DIGITS = 38;

  /** For an example as {@link Column#declared} takes it. */
  static Storage of(Object example) {
    if (example instanceof Boolean) {
      return new Storage(
          field(Type.BOOLEAN),
          (out, value) -> out.writeBoolean((Boolean) value),
          org.apache.arrow.flatbuf.Type.Bool,
          Storage::empty);
    }
    if (example instanceof Number number) {
      return number(number);
    }
    if (example instanceof Temporal || example instanceof Duration) {
      return time(example);
    }
    if (example instanceof UUID) {
      return new Storage(
          fixed().setLogicalType(LogicalType.UUID(new UUIDType())),
          (out, value) ->
              bytes(
                  out,
                  ByteBuffer.allocate(2 * Long.BYTES)
                      .putLong(((UUID) value).getMostSignificantBits())
                      .putLong(((UUID) value).getLeastSignificantBits())
                      .array()),
          org.apache.arrow.flatbuf.Type.FixedSizeBinary,
          out -> FixedSizeBinary.createFixedSizeBinary(out, 2 * Long.BYTES));
    }
    return example instanceof byte[]
        ? new Storage(
            field(Type.BYTE_ARRAY),
            (out, value) -> bytes(out, (byte[]) value),
            org.apache.arrow.flatbuf.Type.Binary,
            Storage::empty)
        : new Storage(
            field(Type.BYTE_ARRAY)
                .setLogicalType(LogicalType.STRING(new StringType()))
                .setConverted_type(ConvertedType.UTF8),
            (out, value) -> bytes(out, value.toString().getBytes(StandardCharsets.UTF_8)),
            org.apache.arrow.flatbuf.Type.Utf8,
            Storage::empty);
  }

  private static Storage number(Number example) {
    if (example instanceof BigDecimal decimal && decimal.scale() <= DECIMAL_DIGITS) {
      return new Storage(
          fixed()
              .setLogicalType(LogicalType.DECIMAL(new DecimalType(decimal.scale(), DECIMAL_DIGITS)))
              .setConverted_type(ConvertedType.DECIMAL)
              .setScale(decimal.scale())
              .setPrecision(DECIMAL_DIGITS),
          (out, value) -> {
            BigInteger digits = ((BigDecimal) value).unscaledValue();
            bytes(
                out,
                ByteBuffer.allocate(2 * Long.BYTES)
                    .putLong(digits.shiftRight(Long.SIZE).longValueExact())
                    .putLong(digits.longValue())
                    .array());
          },
          org.apache.arrow.flatbuf.Type.Decimal,
          out -> Decimal.createDecimal(out, DECIMAL_DIGITS, decimal.scale(), 2 * Long.SIZE));
    }
    if (example instanceof Integer) {
      return new Storage(
          field(Type.INT32),
          (out, value) -> out.writeInteger((Integer) value),
          org.apache.arrow.flatbuf.Type.Int,
          out -> Int.createInt(out, Integer.SIZE, true));
    }
    if (example instanceof Long || example instanceof BigInteger) {
      boolean signed = example instanceof Long;
      return new Storage(
          signed
              ? field(Type.INT64)
              : field(Type.INT64)
                  .setLogicalType(LogicalType.INTEGER(new IntType((byte) Long.SIZE, false)))
                  .setConverted_type(ConvertedType.UINT_64),
          (out, value) -> out.writeLong(((Number) value).longValue()),
          org.apache.arrow.flatbuf.Type.Int,
          out -> Int.createInt(out, Long.SIZE, signed));
    }
    return example instanceof Float
        ? new Storage(
            field(Type.FLOAT),
            (out, value) -> out.writeFloat((Float) value),
            org.apache.arrow.flatbuf.Type.FloatingPoint,
            out -> FloatingPoint.createFloatingPoint(out, Precision.SINGLE))
        : new Storage(
            field(Type.DOUBLE),
            (out, value) -> out.writeDouble(((Number) value).doubleValue()),
            org.apache.arrow.flatbuf.Type.FloatingPoint,
            out -> FloatingPoint.createFloatingPoint(out, Precision.DOUBLE));
  }

  /** In microseconds, which every reader takes, unless the source has nanoseconds. */
  private static Storage time(Object example) {
    if (example instanceof LocalDate) {
      return new Storage(
          field(Type.INT32)
              .setLogicalType(LogicalType.DATE(new DateType()))
              .setConverted_type(ConvertedType.DATE),
          (out, value) -> out.writeInteger((int) ((LocalDate) value).toEpochDay()),
          org.apache.arrow.flatbuf.Type.Date,
          out -> Date.createDate(out, DateUnit.DAY));
    }
    boolean fine = elapsed(example).toNanosPart() % 1000 != 0;
    TimeUnit unit = fine ? TimeUnit.NANOS(new NanoSeconds()) : TimeUnit.MICROS(new MicroSeconds());
    short arrow = (short) ArrowSchema.UNITS.indexOf(fine ? ChronoUnit.NANOS : ChronoUnit.MICROS);
    BiConsumer<ValuesWriter, Object> put =
        (out, value) -> {
          Duration time = elapsed(value);
          out.writeLong(
              fine ? time.toNanos() : time.getSeconds() * 1_000_000 + time.getNano() / 1000);
        };
    if (example instanceof Duration) {
      return new Storage(
          field(Type.INT64),
          put,
          org.apache.arrow.flatbuf.Type.Duration,
          out -> org.apache.arrow.flatbuf.Duration.createDuration(out, arrow));
    }
    if (example instanceof LocalTime) {
      return new Storage(
          field(Type.INT64).setLogicalType(LogicalType.TIME(new TimeType(false, unit))),
          put,
          org.apache.arrow.flatbuf.Type.Time,
          out -> Time.createTime(out, arrow, Long.SIZE));
    }
    Optional<String> zone =
        example instanceof ZonedDateTime time
            ? Optional.of(time.getZone().getId().replaceFirst("^Z$", "UTC"))
            : Optional.empty();
    return new Storage(
        field(Type.INT64)
            .setLogicalType(LogicalType.TIMESTAMP(new TimestampType(zone.isPresent(), unit))),
        put,
        org.apache.arrow.flatbuf.Type.Timestamp,
        out -> Timestamp.createTimestamp(out, arrow, zone.map(out::createString).orElse(0)));
  }

  /** Since midnight, or since 1970. */
  private static Duration elapsed(Object value) {
    if (value instanceof LocalTime time) {
      return Duration.ofNanos(time.toNanoOfDay());
    }
    if (value instanceof Duration time) {
      return time;
    }
    Instant instant =
        value instanceof LocalDateTime time
            ? time.toInstant(ZoneOffset.UTC)
            : ((ZonedDateTime) value).toInstant();
    return Duration.ofSeconds(instant.getEpochSecond(), instant.getNano());
  }

  private static SchemaElement field(Type type) {
    return new SchemaElement().setType(type).setRepetition_type(FieldRepetitionType.OPTIONAL);
  }

  private static SchemaElement fixed() {
    return field(Type.FIXED_LEN_BYTE_ARRAY).setType_length(2 * Long.BYTES);
  }

  private static void bytes(ValuesWriter out, byte[] value) {
    out.writeBytes(Binary.fromConstantByteArray(value));
  }

  private static int empty(FlatBufferBuilder out) {
    out.startTable(0);
    return out.endTable();
  }
}
