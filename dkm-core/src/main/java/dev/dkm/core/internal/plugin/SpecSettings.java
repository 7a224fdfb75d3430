package dev.dkm.core.internal.plugin;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.internal.Values;
import dev.dkm.api.spi.Given;
import dev.dkm.api.spi.Settings;
import dev.dkm.api.spi.Spec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/** A spec's settings, which remembers the names that a factory asked for. */
final class SpecSettings implements Settings {
  private final Spec spec;
  private final Registry registry;
  private final Map<String, Object> options;
  private final Usage used;
  private final Set<String> known = new TreeSet<>();

  SpecSettings(Spec spec, Registry registry, Map<String, Object> options, Usage used) {
    this.options = options;
    this.spec = spec;
    this.registry = registry;
    this.used = used;
  }

  @Override
  public double number(String name, double fallback, double min, double max) {
    return read(name, fallback, value -> Values.number(value, min, max));
  }

  @Override
  public int integer(String name, int fallback, int min, int max) {
    return read(name, fallback, value -> Values.integer(value, min, max));
  }

  @Override
  public boolean flag(String name, boolean fallback) {
    return read(name, fallback, Values::flag);
  }

  @Override
  public <T> T extension(String name, Class<T> kind, String fallbackId) {
    return registry.create(kind, read(name, fallbackId, Values::spec));
  }

  @Override
  public <T> List<T> extensions(String name, Class<T> kind) {
    return read(name, List.of(), Values::list).stream()
        .map(value -> registry.create(kind, Values.spec(value)))
        .toList();
  }

  @Override
  public <T> Optional<T> option(Option<T> option) {
    Object value = options.get(option.name());
    if (value == null) {
      return Optional.empty();
    }
    used.options().put(option.name(), value);
    return Options.of(Map.of(option.name(), value), List.of(option)).get(option);
  }

  @Override
  public String text(String name, String fallback) {
    return read(name, fallback, Values::text);
  }

  @Override
  public Optional<Spec> spec(String name) {
    known.add(name);
    return Optional.ofNullable(spec.settings().get(name))
        .map(given -> read(name, given, Values::spec));
  }

  @Override
  public Set<String> ids(Class<?> kind) {
    return registry.ids(kind);
  }

  @Override
  public <T> T create(Class<T> kind, Spec part) {
    return registry.create(kind, part);
  }

  /**
   * The settings that the factory did not ask for, which must be values for parameters, if it has
   * any.
   */
  Map<String, Given> unread(boolean hasParameters) {
    Map<String, Given> givens = new TreeMap<>();
    spec.settings()
        .forEach(
            (name, value) -> {
              if (!known.contains(name)) {
                givens.put(
                    name,
                    Given.parse(value)
                        .filter(given -> hasParameters)
                        .orElseThrow(
                            () ->
                                new InputException(
                                    "There is no setting '%s'; %s%s.",
                                    name,
                                    known.isEmpty()
                                        ? "it takes none"
                                        : "use one of " + String.join(", ", known),
                                    hasParameters
                                        ? ", and a parameter is given as 12, 12! or 12~0.1"
                                        : "")));
              }
            });
    return givens;
  }

  private <T> T read(String name, Object fallback, Function<Object, T> convert) {
    known.add(name);
    try {
      return convert.apply(spec.settings().getOrDefault(name, fallback));
    } catch (InputException e) {
      throw e.at(name);
    }
  }
}
