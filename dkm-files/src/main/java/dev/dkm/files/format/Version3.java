package dev.dkm.files.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.Stream;

/**
 * The upgrade from version 2, whose learners and kinds of input were built in, and so had no ids.
 * It knows only JSON.
 */
final class Version3 {
  private Version3() {}

  static void upgrade(FileType<?> type, ObjectNode header) {
    if (type.equals(FileType.MODEL)) {
      model(header);
    } else if (type.equals(FileType.RUN)) {
      header
          .putArray("kinds")
          .add("number")
          .add("date")
          .add("category")
          .add("images")
          .add("precomputed")
          .add("copies");
      header.path("candidates").forEach(Version3::planned);
      header.path("noise").forEach(Version3::planned);
    } else {
      ObjectNode numbers = header.objectNode();
      List.of("setbacks", "firstLoss")
          .forEach(name -> numbers.set(name, Version2.take(header, name)));
      header.set("numbers", numbers);
    }
  }

  private static void model(ObjectNode header) {
    encoder(header.withObjectProperty("encoder"), header.at("/architecture/images").asBoolean());
    ArrayNode parts = header.withArrayProperty("blend");
    JsonNode first = Version2.take(header, "architecture");
    if (parts.isEmpty()) {
      ObjectNode only =
          parts
              .addObject()
              .put("model", header.path("model").asText())
              .put("members", header.path("losses").size());
      only.set("architecture", first);
      only.putArray("weights");
    }
    String preset = header.path("preset").asText();
    header.remove(List.of("blend", "preset"));
    header.set("parts", parts);
    for (JsonNode node : parts) {
      ObjectNode part = object(node);
      JsonNode architecture = Version2.take(part, "architecture");
      String model = Version2.take(part, "model").asText();
      part.put("noise", model.equals("noise"));
      if (architecture.has("options")) {
        part.set("options", architecture.get("options"));
      }
      ObjectNode candidate =
          part.putObject("candidate")
              .put("model", model)
              .put("preset", node.equals(parts.get(0)) ? preset : "");
      network(candidate, candidate.putArray("plan").addObject(), architecture);
    }
  }

  private static void planned(JsonNode node) {
    ObjectNode candidate = object(node);
    ObjectNode plan = object(Version2.take(candidate, "plan"));
    plan.remove("notes");
    candidate.remove("plugins");
    candidate.putArray("plan").add(plan);
    network(candidate, plan, Version2.take(candidate, "architecture"));
  }

  /** What an architecture said of the data now follows from the encoder. */
  private static void network(ObjectNode candidate, ObjectNode plan, JsonNode architecture) {
    List.of("input", "layers", "exact", "outputPenalty")
        .forEach(name -> plan.set(name, architecture.required(name)));
    candidate.set("likelihood", architecture.required("likelihood"));
    boolean fullRank = architecture.at("/input/id").asText().equals("full-rank-input");
    candidate.put(
        "learner",
        fullRank
            ? "full-rank"
            : candidate.path("preset").asText().equals("warped") ? "sparse" : "recipe");
    if (fullRank) {
      candidate.remove("preset");
    }
  }

  private static void encoder(ObjectNode encoder, boolean images) {
    JsonNode shape = Version2.take(encoder, "features");
    JsonNode pixels = encoder.path("pixels").path(0);
    encoder.remove("pixels");
    JsonNode inputs = encoder.path("inputs");
    if (images) {
      ObjectNode numbers =
          encoder.putArray("data").addObject().put("kind", "images").putObject("numbers");
      numbers.set("shape", fields(shape, "height", "width", "columns"));
      if (!pixels.isMissingNode()) {
        numbers.set("scaling", fields(pixels, "mean", "sd"));
      }
    } else if (inputs.path(inputs.size() - 1).path("name").asText().equals("(row)")) {
      encoder.putArray("data").addObject().put("kind", "precomputed");
    }
    inputs.forEach(input -> column(object(input)));
  }

  private static void column(ObjectNode column) {
    ObjectNode old = column.deepCopy();
    String kind = old.path("kind").asText();
    column.retain("name");
    ObjectNode numbers = column.putObject("numbers");
    ObjectNode texts = column.putObject("texts");
    numbers.set("shares", old.withArrayProperty("shares"));
    if (kind.equals("CATEGORY")) {
      column.put("kind", "category");
      List.of("categories", "rare").forEach(name -> texts.set(name, old.required(name)));
      return;
    }
    column.put("kind", kind.equals("NUMBER") ? "number" : "date");
    numbers.set("values", old.withArrayProperty("values"));
    numbers.set("scaling", fields(old.required("scaling"), "mean", "sd"));
    texts.putArray("spelling").add(kind);
    ArrayNode traits = texts.putArray("traits");
    Stream.of("gapFlag", "limited")
        .filter(trait -> old.path(trait).asBoolean())
        .forEach(traits::add);
  }

  private static ArrayNode fields(JsonNode node, String... names) {
    return object(node).arrayNode().addAll(Stream.of(names).map(node::required).toList());
  }

  private static ObjectNode object(JsonNode node) {
    if (node instanceof ObjectNode object) {
      return object;
    }
    throw new IllegalArgumentException("An entry is not an object");
  }
}
