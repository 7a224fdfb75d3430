package dev.dkm.api.spi;

import dev.dkm.api.internal.Values;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * An extension's id and settings: what config files and model files hold in place of a class.
 *
 * @param settings numbers, booleans, strings, specs and lists of specs
 */
public record Spec(String id, Map<String, Object> settings) {
  /** Copies the settings. */
  public Spec {
    Map<String, Object> copy = new TreeMap<>();
    settings.forEach(
        (name, value) -> copy.put(name, value instanceof List<?> list ? List.copyOf(list) : value));
    settings = Collections.unmodifiableMap(copy);
  }

  /** An extension with its default settings. */
  public static Spec of(String id) {
    return new Spec(id, Map.of());
  }

  /** Reads text such as {@code rbf+polynomial(degree=3)}, as the command line does. */
  public static Spec parse(String text) {
    return Values.spec(text);
  }

  /** This spec with one setting added or replaced. */
  public Spec with(String name, Object value) {
    Map<String, Object> changed = new TreeMap<>(settings);
    changed.put(name, value);
    return new Spec(id, changed);
  }

  @Override
  public String toString() {
    return settings.isEmpty()
        ? id
        : settings.entrySet().stream()
            .map(Object::toString)
            .collect(Collectors.joining(", ", id + "(", ")"));
  }
}
