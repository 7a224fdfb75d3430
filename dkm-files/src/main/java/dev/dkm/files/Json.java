package dev.dkm.files;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.internal.Values;
import dev.dkm.api.spi.Spec;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * JSON for config files, headers and output. It binds to fixed records, and never to a class that a
 * file names.
 */
public final class Json {
  private static final int MOST_NESTING = 64;
  private static final int MOST_CONFIG_BYTES = 1 << 20;

  private static final ObjectMapper MAPPER = builder().build();

  private Json() {}

  /** A mapper with limits on its input, which writes a {@link Spec} as config files do. */
  public static JsonMapper.Builder builder() {
    return JsonMapper.builder(
            JsonFactory.builder()
                .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(MOST_NESTING).build())
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .build())
        .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
        .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
        .addModule(
            new SimpleModule()
                .addSerializer(Spec.class, new SpecWriter())
                .addDeserializer(Spec.class, new SpecReader()));
  }

  /** Reads a config file. */
  public static Options options(Path path, List<Option<?>> known) {
    try (InputStream in = Files.newInputStream(path)) {
      byte[] bytes = in.readNBytes(MOST_CONFIG_BYTES + 1);
      if (bytes.length > MOST_CONFIG_BYTES) {
        throw new InputException(
            "%s is over the limit of 1 MB; check that it is a config file.", path);
      }
      return options(bytes, path, known);
    } catch (IOException e) {
      throw new InputException("Cannot read the config file %s; check the path.", path);
    }
  }

  /** Reads the contents of a config file. */
  public static Options options(byte[] bytes, Object place, List<Option<?>> known) {
    try {
      Map<String, Object> values = MAPPER.readValue(bytes, new TypeReference<>() {});
      return Options.of(Objects.requireNonNullElse(values, Map.of()), known);
    } catch (JsonProcessingException e) {
      throw new InputException(
          "%s%s is not a JSON object of options, nested at most %d deep (%s); correct it.",
          place,
          e.getLocation() == null ? "" : ", line " + e.getLocation().getLineNr() + ",",
          MOST_NESTING,
          e.getOriginalMessage().lines().findFirst().orElse(""));
    } catch (IOException e) {
      throw new InputException("%s is not text; save it as UTF-8.", place);
    } catch (InputException e) {
      throw e.at(place);
    }
  }

  public static String text(Object value) {
    try {
      return MAPPER.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class SpecWriter extends JsonSerializer<Spec> {
    @Override
    public void serialize(Spec spec, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      Map<String, Object> fields = new LinkedHashMap<>(Map.of("id", spec.id()));
      fields.putAll(spec.settings());
      provider.defaultSerializeValue(fields, out);
    }
  }

  private static final class SpecReader extends JsonDeserializer<Spec> {
    @Override
    public Spec deserialize(JsonParser in, DeserializationContext context) throws IOException {
      return Values.spec(context.readValue(in, Object.class));
    }
  }
}
