package dev.dkm.formats.parquet;

import com.google.common.primitives.UnsignedLong;
import dev.dkm.api.data.Column;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.MilliSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;

/**
 * What a column's stored values stand for.
 *
 * @param example as {@link Column#declared} takes it
 * @param ofBits for a column of numbers or flags
 * @param ofBytes for any other
 * @param categories whether its writer held it as categories
 */
record Meaning(
    Object example, LongFunction<?> ofBits, Function<byte[], ?> ofBytes, boolean categories) {
  private static final int JULIAN_1970 = 2_440_588;
  private static final int DAYS_IN_MONTH = 30;

  /**
   * Parquet itself has no durations or zones, so writers keep those beside it.
   *
   * @param elapsed whether its writer says that its numbers are microseconds gone by
   */
  static Meaning of(SchemaElement field, ArrowSchema.Hint hint, boolean elapsed) {
    LogicalType logical = field.isSetLogicalType() ? field.getLogicalType() : older(field);
    int scale = logical.isSetDECIMAL() ? logical.getDECIMAL().getScale() : 0;
    Meaning plain =
        switch (field.getType()) {
          case BOOLEAN -> bits(false, bits -> bits != 0);
          case FLOAT -> bits(0f, bits -> Float.intBitsToFloat((int) bits));
          case DOUBLE -> bits(0.0, Double::longBitsToDouble);
          case INT32, INT64 ->
              logical.isSetDECIMAL()
                  ? ticks(count -> BigDecimal.valueOf(count, scale))
                  : whole(
                      logical,
                      field.getType() == Type.INT64,
                      elapsed ? Optional.of(ChronoUnit.MICROS) : hint.duration(),
                      hint.zone());
          case INT96 ->
              bytes(
                  Instant.ofEpochSecond(0, 1000).atZone(hint.zone()),
                  bytes -> {
                    ByteBuffer parts = little(bytes);
                    return Instant.EPOCH
                        .plus(parts.getInt(Long.BYTES) - JULIAN_1970, ChronoUnit.DAYS)
                        .plusNanos(parts.getLong(0))
                        .atZone(hint.zone());
                  });
          case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY ->
              logical.isSetDECIMAL()
                  ? bytes(
                      BigDecimal.valueOf(1, scale),
                      bytes -> new BigDecimal(new BigInteger(bytes), scale))
                  : binary(logical, field.getConverted_type() == ConvertedType.INTERVAL);
        };
    return new Meaning(plain.example, plain.ofBits, plain.ofBytes, hint.categories());
  }

  private static Meaning whole(
      LogicalType logical, boolean wide, Optional<ChronoUnit> duration, ZoneId zone) {
    if (duration.isPresent()) {
      ChronoUnit unit = duration.get();
      return ticks(count -> Duration.of(count, unit));
    }
    if (logical.isSetDATE()) {
      return ticks(LocalDate::ofEpochDay);
    }
    if (logical.isSetTIME()) {
      ChronoUnit unit = unit(logical.getTIME().getUnit());
      return ticks(count -> LocalTime.MIDNIGHT.plus(count, unit));
    }
    if (logical.isSetTIMESTAMP()) {
      ChronoUnit unit = unit(logical.getTIMESTAMP().getUnit());
      return logical.getTIMESTAMP().isIsAdjustedToUTC()
          ? ticks(count -> Instant.EPOCH.plus(count, unit).atZone(zone))
          : ticks(
              count -> LocalDateTime.ofInstant(Instant.EPOCH.plus(count, unit), ZoneOffset.UTC));
    }
    if (logical.isSetINTEGER() && !logical.getINTEGER().isIsSigned()) {
      return wide
          ? ticks(bits -> UnsignedLong.fromLongBits(bits).bigIntegerValue())
          : ticks(bits -> Integer.toUnsignedLong((int) bits));
    }
    return wide ? ticks(count -> count) : ticks(count -> (int) count);
  }

  private static Meaning binary(LogicalType logical, boolean interval) {
    if (logical.isSetSTRING() || logical.isSetENUM() || logical.isSetJSON()) {
      return bytes("", bytes -> new String(bytes, StandardCharsets.UTF_8));
    }
    if (logical.isSetUUID()) {
      return bytes(
          new UUID(0, 0),
          bytes ->
              new UUID(
                  ByteBuffer.wrap(bytes).getLong(), ByteBuffer.wrap(bytes).getLong(Long.BYTES)));
    }
    if (logical.isSetFLOAT16()) {
      return bytes(0f, bytes -> half(little(bytes).getShort()));
    }
    return interval
        ? bytes(
            Duration.ofMillis(1),
            bytes -> {
              ByteBuffer parts = little(bytes);
              return Duration.ofDays((long) DAYS_IN_MONTH * parts.getInt() + parts.getInt())
                  .plusMillis(Integer.toUnsignedLong(parts.getInt()));
            })
        : bytes(new byte[0], bytes -> bytes);
  }

  /** The annotations that came before logical types. */
  private static LogicalType older(SchemaElement field) {
    ConvertedType type = field.getConverted_type();
    return type == null
        ? new LogicalType()
        : switch (type) {
          case UTF8, ENUM, JSON -> LogicalType.STRING(new StringType());
          case DECIMAL ->
              LogicalType.DECIMAL(new DecimalType(field.getScale(), field.getPrecision()));
          case DATE -> LogicalType.DATE(new DateType());
          case TIME_MILLIS, TIME_MICROS -> LogicalType.TIME(new TimeType(true, unit(type)));
          case TIMESTAMP_MILLIS, TIMESTAMP_MICROS ->
              LogicalType.TIMESTAMP(new TimestampType(true, unit(type)));
          case UINT_32, UINT_64 -> LogicalType.INTEGER(new IntType((byte) Long.SIZE, false));
          default -> new LogicalType();
        };
  }

  private static TimeUnit unit(ConvertedType type) {
    return type.name().endsWith("MILLIS")
        ? TimeUnit.MILLIS(new MilliSeconds())
        : TimeUnit.MICROS(new MicroSeconds());
  }

  private static ChronoUnit unit(TimeUnit unit) {
    return ChronoUnit.valueOf(unit.getSetField().name());
  }

  /** Java 17 has no float16, whose bits are a float's with a smaller bias. */
  private static float half(short bits) {
    int size = bits & 0x7fff;
    return Math.copySign(
        size < 0x7c00
            ? Float.intBitsToFloat(size << 13) * 0x1p112f
            : size == 0x7c00 ? Float.POSITIVE_INFINITY : Float.NaN,
        bits);
  }

  private static ByteBuffer little(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static Meaning ticks(LongFunction<?> value) {
    return bits(value.apply(1), value);
  }

  private static Meaning bits(Object example, LongFunction<?> value) {
    return new Meaning(example, value, bytes -> example, false);
  }

  private static Meaning bytes(Object example, Function<byte[], ?> value) {
    return new Meaning(example, bits -> example, value, false);
  }
}
