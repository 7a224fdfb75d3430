package dev.dkm.files.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** The upgrade from version 1. It knows only JSON, so no later change of the code can alter it. */
final class Version2 {
  private static final String NOISE = "noiseColumn";

  private Version2() {}

  static void upgrade(FileType<?> type, ObjectNode header) {
    if (type.equals(FileType.MODEL)) {
      architecture(header.withObjectProperty("architecture"));
      encoder(header.withObjectProperty("encoder"));
    } else if (type.equals(FileType.RUN)) {
      header.put("encodingRules", 1).put("foldRules", 1);
      header.set("candidates", take(header, "schedules"));
      header
          .path("candidates")
          .forEach(candidate -> architecture(candidate.withObjectProperty("architecture")));
      if (header.at("/candidates/0/architecture/images").asBoolean()
          && !header.path("source").asText().isEmpty()) {
        // The run must read its folder as it did: no other pictures, and at the size that it chose.
        JsonNode shape = header.at("/candidates/0/architecture/features");
        ObjectNode options = header.withObjectProperty("options");
        options.putArray("imageTypes").add("png").add("jpg").add("jpeg");
        options
            .putArray("imageSize")
            .add(shape.path("width").asInt())
            .add(shape.path("height").asInt())
            .add(shape.path("columns").asInt());
      }
    }
  }

  private static void architecture(ObjectNode architecture) {
    boolean images = take(architecture, "float32").asBoolean();
    architecture.put("images", images).put("precision", images ? "float32" : "float64");
    architecture.withObjectProperty("features").remove("kind");
    if (take(architecture, "knownNoise").asBoolean()) {
      architecture.putArray("sideColumns").add(NOISE);
    }
  }

  private static void encoder(ObjectNode encoder) {
    encoder.put("rules", 1).withObjectProperty("features").remove("kind");
    String column = take(encoder, NOISE).asText();
    JsonNode typical = take(encoder, "typicalNoise");
    if (!column.isEmpty()) {
      encoder
          .putArray("sides")
          .addObject()
          .put("name", NOISE)
          .put("column", column)
          .put("kind", "DEVIATION")
          .set("fallback", typical);
    }
  }

  static JsonNode take(ObjectNode object, String field) {
    JsonNode value = object.required(field);
    object.remove(field);
    return value;
  }
}
