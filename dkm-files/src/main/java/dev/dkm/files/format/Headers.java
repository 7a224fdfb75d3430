package dev.dkm.files.format;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dkm.files.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.BiConsumer;

/** Turns the format's records into JSON and back, upgrading the JSON of older versions. */
public final class Headers {
  /** One step for each version after the first. */
  private static final List<BiConsumer<FileType<?>, ObjectNode>> UPGRADES =
      List.of(Version2::upgrade, Version3::upgrade);

  /** The version that is written. */
  public static final int VERSION = UPGRADES.size() + 1;

  private static final ObjectMapper MAPPER =
      Json.builder().defaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL)).build();

  private Headers() {}

  /** Works out ahead of need how to read a model's header, which takes Jackson a while. */
  public static void warmUp() {
    MAPPER.readerFor(ModelFile.class);
  }

  /** A record of this package, as JSON. */
  public static byte[] write(Object entry) {
    try {
      return MAPPER.writeValueAsBytes(entry);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads what this same build wrote, such as an entry sent to another process. */
  public static <E> E read(byte[] json, Class<E> type) {
    try {
      return MAPPER.readValue(json, type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static <H> H read(byte[] json, FileType<H> type, int version) throws IOException {
    if (!(MAPPER.readTree(json) instanceof ObjectNode header)) {
      throw new IOException("The header is not an object");
    }
    try {
      UPGRADES.subList(version - 1, UPGRADES.size()).forEach(step -> step.accept(type, header));
    } catch (IllegalArgumentException | UnsupportedOperationException wrongField) {
      throw new IOException(wrongField);
    }
    return MAPPER.treeToValue(header, type.header());
  }
}
