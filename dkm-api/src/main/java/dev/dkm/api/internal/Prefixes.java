package dev.dkm.api.internal;

import java.util.Map;
import java.util.stream.Collectors;

/** Keeps several maps of matrices in one. */
public final class Prefixes {
  private Prefixes() {}

  public static <V> Map<String, V> add(String prefix, Map<String, V> matrices) {
    return matrices.entrySet().stream()
        .collect(Collectors.toMap(entry -> prefix + entry.getKey(), Map.Entry::getValue));
  }

  public static <V> Map<String, V> strip(String prefix, Map<String, V> matrices) {
    return matrices.entrySet().stream()
        .filter(entry -> entry.getKey().startsWith(prefix))
        .collect(
            Collectors.toMap(
                entry -> entry.getKey().substring(prefix.length()), Map.Entry::getValue));
  }
}
