package dev.dkm.core.internal.io;

import dev.dkm.api.math.Matrix;
import java.util.Map;
import java.util.stream.Collectors;

/** Keeps several maps of matrices in one. */
public final class Prefixes {
  private Prefixes() {}

  public static Map<String, Matrix> add(String prefix, Map<String, Matrix> matrices) {
    return matrices.entrySet().stream()
        .collect(Collectors.toMap(entry -> prefix + entry.getKey(), Map.Entry::getValue));
  }

  public static Map<String, Matrix> strip(String prefix, Map<String, Matrix> matrices) {
    return matrices.entrySet().stream()
        .filter(entry -> entry.getKey().startsWith(prefix))
        .collect(
            Collectors.toMap(
                entry -> entry.getKey().substring(prefix.length()), Map.Entry::getValue));
  }
}
