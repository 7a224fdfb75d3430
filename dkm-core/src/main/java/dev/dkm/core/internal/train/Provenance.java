package dev.dkm.core.internal.train;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.core.internal.model.ModelDescription;
import dev.dkm.core.internal.model.TrainedModel;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Rules;
import dev.dkm.core.internal.preprocess.TrainingData;
import dev.dkm.engine.Backend;
import dev.dkm.engine.linalg.Factoriser;
import dev.dkm.files.Json;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Where a model came from. */
public final class Provenance {
  private Provenance() {}

  /** SHA-256 of the columns' names and cells, and of whatever else the data's kind adds. */
  static String hash(Dataset data, Registry registry, Options options, Rules rules) {
    Hasher hasher = Hashing.sha256().newHasher();
    for (Column column : data.table().columns()) {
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
    TrainingData.kind(registry, data, options, rules)
        .ifPresent(kind -> kind.getValue().digest(data, hasher::putBytes, rules.encoding()));
    return hasher.hash().toString();
  }

  /** SHA-256 of weights. */
  static String hash(Map<String, Matrix> weights) {
    Hasher hasher = Hashing.sha256().newHasher();
    new TreeMap<>(weights)
        .values()
        .forEach(matrix -> Arrays.stream(matrix.toArray()).forEach(hasher::putDouble));
    return hasher.hash().toString();
  }

  /** It has no time and no path, so that the same run gives the same file. */
  static Map<String, String> of(
      Map<String, String> hashes, long rows, int copies, Options options, Registry registry) {
    Options lasting =
        options
            .without(Option.CHECKPOINT_EVERY)
            .without(Option.CHECKPOINT_AFTER)
            .without(Option.TIME_LIMIT);
    for (Option<?> option : RunData.paths(options, registry)) {
      lasting = lasting.without(option);
    }
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("rows", Long.toString(rows));
    if (copies > 0) {
      facts.put("copies", Integer.toString(copies));
    }
    hashes.forEach((name, hash) -> facts.put(name + "Sha256", hash));
    facts.put("options", Json.text(lasting.asMap()));
    facts.put(
        "dkm",
        Objects.requireNonNullElse(
            Provenance.class.getPackage().getImplementationVersion(), "unreleased"));
    facts.put("java", Runtime.version().toString());
    facts.put("arithmetic", Backend.arithmetic());
    facts.put("factorisation", Factoriser.backend());
    return facts;
  }

  /** Whether some data has the hash that a model's had, or nearly the rows that it holds. */
  public static boolean isOf(TrainedModel model, Dataset data, Registry registry) {
    ModelDescription info = model.info();
    return hash(data, registry, info.options(), Rules.current(registry))
            .equals(info.provenance().get("dataSha256"))
        || model
            .keptRows()
            .filter(kept -> overlap(rounded(info, kept), rounded(info, data)))
            .isPresent();
  }

  /**
   * Rules may have left a few rows out, and updates have added up to a half. A row matches only if
   * it occurs as often, since fresh rows repeat the values of a coarse or dense table.
   */
  private static boolean overlap(Multiset<Long> kept, Multiset<Long> given) {
    int both = Sets.intersection(kept.entrySet(), given.entrySet()).size();
    return both >= 0.9 * given.entrySet().size() && 2 * both > kept.entrySet().size();
  }

  /** A hash for each labelled row, which survives float32. */
  private static Multiset<Long> rounded(ModelDescription info, Dataset data) {
    Rows rows = info.encoder().encode(data, Listener.SILENT);
    double[] x = new double[rows.width() + 1];
    Multiset<Long> hashes = HashMultiset.create();
    for (int row = 0; row < rows.size(); row++) {
      rows.features(row, x);
      x[rows.width()] = rows.target(row, 0);
      if (!Double.isNaN(x[rows.width()])) {
        hashes.add(
            Arrays.stream(x)
                .mapToLong(value -> Math.round(100 * value))
                .reduce(0, KeyedRandom::key));
      }
    }
    return hashes;
  }
}
