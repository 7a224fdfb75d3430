package dev.dkm.api;

import dev.dkm.api.data.Cells;
import dev.dkm.api.internal.Spelling;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * An immutable set of options. Whatever is absent is chosen from the data.
 *
 * <pre>{@code
 * Options.target("strength").with(Option.MODEL, "sparse").with(Option.FOLDS, 1)
 * }</pre>
 */
public final class Options {
  /** No option is set. */
  public static final Options DEFAULTS = new Options(Map.of());

  private final Map<String, Object> values;

  private Options(Map<String, Object> values) {
    this.values = Collections.unmodifiableMap(new TreeMap<>(values));
  }

  /** The defaults, with the columns to predict. */
  public static Options target(String... columns) {
    return DEFAULTS.with(Option.TARGET, List.of(columns));
  }

  /** Checks and converts values that are keyed by the names of {@link Option#builtIn} options. */
  public static Options of(Map<String, ?> values) {
    return of(values, Option.builtIn());
  }

  /** Checks and converts values that are keyed by the names of some known options. */
  public static Options of(Map<String, ?> values, List<Option<?>> known) {
    Map<String, Object> checked = new HashMap<>();
    values.forEach((name, value) -> checked.put(name, named(name, known).read(value)));
    return new Options(checked);
  }

  /** These options with one added or replaced. */
  public <T> Options with(Option<T> option, T value) {
    return with(new Options(Map.of(option.name(), option.read(value))));
  }

  /** These options overridden by others. */
  public Options with(Options overrides) {
    Map<String, Object> merged = new HashMap<>(values);
    merged.putAll(overrides.values);
    return new Options(merged);
  }

  /** These options with more entries in a list, each of which stands once. */
  public <T> Options plus(Option<List<T>> option, List<T> more) {
    return more.isEmpty()
        ? this
        : with(
            option,
            Stream.concat(get(option).orElse(List.of()).stream(), more.stream())
                .distinct()
                .toList());
  }

  /**
   * Whether an option is set to a path, which {@link Option#VALIDATION} is unless it is a number.
   */
  public boolean hasPath(Option<?> option) {
    return get(option)
        .filter(
            value ->
                option.isPath()
                    || (option == Option.VALIDATION
                        && Double.isNaN(Cells.number(value.toString(), false))))
        .isPresent();
  }

  /** These options with one unset. */
  public Options without(Option<?> option) {
    Map<String, Object> rest = new HashMap<>(values);
    rest.remove(option.name());
    return new Options(rest);
  }

  /** An option's value, if it is set. */
  public <T> Optional<T> get(Option<T> option) {
    return Optional.ofNullable(values.get(option.name())).map(option::read);
  }

  /** Whether any of some options is set. */
  public boolean hasAny(Option<?>... options) {
    return Stream.of(options).anyMatch(option -> values.containsKey(option.name()));
  }

  /** The options that are set, by name. */
  public Map<String, Object> asMap() {
    return values;
  }

  @Override
  public String toString() {
    return values.toString();
  }

  private static Option<?> named(String name, List<Option<?>> known) {
    List<String> names = known.stream().map(Option::name).toList();
    if (!names.contains(name)) {
      throw new InputException(
          "There is no option '%s'; %s.",
          name,
          Spelling.nearest(name, names)
              .map(near -> "try '" + near + "'")
              .orElse(
                  "add the plugin that declares it, or use one of " + String.join(", ", names)));
    }
    return known.get(names.indexOf(name));
  }
}
