package dev.dkm.formats.parquet;

import com.google.flatbuffers.FlatBufferBuilder;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Duration;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Timestamp;
import org.apache.arrow.flatbuf.Type;

/**
 * The Arrow schema that pandas, pyarrow and Polars keep in a footer, for what Parquet's own types
 * cannot say.
 */
final class ArrowSchema {
  static final String KEY = "ARROW:schema";

  /** In the order of Arrow's numbers for them. */
  static final List<ChronoUnit> UNITS =
      List.of(ChronoUnit.SECONDS, ChronoUnit.MILLIS, ChronoUnit.MICROS, ChronoUnit.NANOS);

  /**
   * What it adds to one column.
   *
   * @param duration the unit of its numbers, if they are times gone by
   */
  record Hint(Optional<ChronoUnit> duration, ZoneId zone, boolean categories) {
    static final Hint NONE = new Hint(Optional.empty(), ZoneOffset.UTC, false);
  }

  private ArrowSchema() {}

  /** By the columns' names. */
  static Map<String, Hint> read(String encoded) {
    ByteBuffer bytes = ByteBuffer.wrap(Base64.getMimeDecoder().decode(encoded));
    // A message begins with its length, and since 2019 with a marker before that.
    Schema schema =
        (Schema)
            Message.getRootAsMessage(
                    bytes.position(bytes.getInt(0) == -1 ? Long.BYTES : Integer.BYTES))
                .header(new Schema());
    Map<String, Hint> hints = new HashMap<>();
    for (int i = 0; i < schema.fieldsLength(); i++) {
      Field field = schema.fields(i);
      String zone =
          field.typeType() == Type.Timestamp
              ? ((Timestamp) field.type(new Timestamp())).timezone()
              : null;
      hints.put(
          field.name(),
          new Hint(
              field.typeType() == Type.Duration
                  ? Optional.of(UNITS.get(((Duration) field.type(new Duration())).unit()))
                  : Optional.empty(),
              zone != null
                      && (zone.matches("[+-]\\d\\d:\\d\\d")
                          || ZoneId.getAvailableZoneIds().contains(zone))
                  ? ZoneId.of(zone)
                  : ZoneOffset.UTC,
              field.dictionary() != null));
    }
    return hints;
  }

  static String write(List<String> names, List<Storage> columns) {
    FlatBufferBuilder out = new FlatBufferBuilder();
    int[] fields =
        IntStream.range(0, names.size())
            .map(
                j ->
                    Field.createField(
                        out,
                        out.createString(names.get(j)),
                        true,
                        columns.get(j).arrowKind(),
                        columns.get(j).arrowType().applyAsInt(out),
                        0,
                        Field.createChildrenVector(out, new int[0]),
                        0))
            .toArray();
    out.finish(
        Message.createMessage(
            out,
            MetadataVersion.V5,
            MessageHeader.Schema,
            Schema.createSchema(
                out, Endianness.Little, Schema.createFieldsVector(out, fields), 0, 0),
            0,
            0));
    byte[] message = out.sizedByteArray();
    int padded = (message.length + 7) / 8 * 8;
    return Base64.getEncoder()
        .encodeToString(
            ByteBuffer.allocate(Long.BYTES + padded)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(-1)
                .putInt(padded)
                .put(message)
                .array());
  }
}
