package dev.dkm.core.internal.train;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Images;
import dev.dkm.core.files.Json;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.engine.Backend;
import dev.dkm.engine.linalg.Factoriser;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Where a model came from. */
final class Provenance {
  private Provenance() {}

  /** SHA-256 of the columns' names and cells, or of the images' labels and pixels. */
  static String hash(Dataset data) {
    Hasher hasher = Hashing.sha256().newHasher();
    for (Column column : Encoder.labels(data).columns()) {
      hasher.putBytes((column.name() + '\0').getBytes(StandardCharsets.UTF_8));
      for (int row = 0; row < column.size(); row++) {
        int at = row;
        // Doubles go in as bits, since their text differs between JDKs.
        column
            .numbers()
            .ifPresentOrElse(
                numbers -> hasher.putDouble(numbers.applyAsDouble(at)),
                () -> hasher.putBytes((column.text(at) + '\0').getBytes(StandardCharsets.UTF_8)));
      }
    }
    if (data instanceof Images images) {
      hasher.putInt(images.shape().height()).putInt(images.shape().width());
      IntStream.range(0, images.rows()).forEach(row -> hasher.putBytes(images.get(row).pixels()));
    }
    return hasher.hash().toString();
  }

  /** It has no time and no path, so that the same run gives the same file. */
  static Map<String, String> of(String hashed, String hash, long rows, Options options) {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("rows", Long.toString(rows));
    facts.put(hashed + "Sha256", hash);
    facts.put(
        "options",
        Json.text(
            options
                .without(Option.CHECKPOINT)
                .without(Option.CHECKPOINT_EVERY)
                .without(Option.CHECKPOINT_AFTER)
                .asMap()));
    facts.put(
        "dkm",
        Objects.requireNonNullElse(
            Provenance.class.getPackage().getImplementationVersion(), "unreleased"));
    facts.put("java", Runtime.version().toString());
    facts.put("arithmetic", Backend.arithmetic());
    facts.put("factorisation", Factoriser.backend());
    return facts;
  }
}
