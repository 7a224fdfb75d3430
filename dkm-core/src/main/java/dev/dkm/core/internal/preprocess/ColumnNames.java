package dev.dkm.core.internal.preprocess;

import dev.dkm.api.InputException;
import dev.dkm.api.internal.SpecText;
import dev.dkm.api.internal.Spelling;
import dev.dkm.api.internal.Values;
import dev.dkm.api.spi.Spec;
import java.util.List;
import java.util.stream.Stream;

/**
 * The columns that a kernel names between square brackets. A name that ends in a star stands for
 * all that begin so.
 */
public final class ColumnNames {
  public static final String ALL = "*";

  private ColumnNames() {}

  /** What stands between the brackets of a factor; all columns if it has none. */
  public static String of(Spec factor) {
    return factor.id().equals(SpecText.ON)
        ? Values.text(factor.settings().getOrDefault("columns", ALL))
        : ALL;
  }

  /** A factor without its columns. */
  public static Spec kernel(Spec factor) {
    return factor.id().equals(SpecText.ON)
        ? Values.spec(factor.settings().getOrDefault("kernel", "rbf"))
        : factor;
  }

  /** The terms of a sum or the factors of a product; none for anything else. */
  public static List<Spec> parts(Spec spec) {
    return spec.id().equals("sum") || spec.id().equals("product")
        ? Values.list(spec.settings().getOrDefault("of", List.of())).stream()
            .map(Values::spec)
            .toList()
        : List.of();
  }

  /** Every factor of an expression. */
  public static Stream<Spec> factors(Spec spec) {
    return parts(spec).isEmpty()
        ? Stream.of(spec)
        : parts(spec).stream().flatMap(ColumnNames::factors);
  }

  /** Whether an expression names any columns. */
  public static boolean areIn(Spec spec) {
    return factors(spec).anyMatch(factor -> factor.id().equals(SpecText.ON));
  }

  /** A kernel on columns, as they stand between square brackets. */
  public static Spec on(String columns, Spec kernel) {
    return Spec.of(SpecText.ON).with("columns", columns).with("kernel", kernel);
  }

  /** Those of the known names that are meant, in the order written. */
  public static List<String> select(String written, List<String> known) {
    if (known.contains(written)) {
      return List.of(written);
    }
    return Stream.of(written.split("(?<!\\\\),", -1))
        .map(name -> name.replace("\\,", ",").strip())
        .flatMap(
            name -> {
              List<String> found =
                  known.contains(name)
                      ? List.of(name)
                      : known.stream()
                          .filter(
                              other ->
                                  name.endsWith(ALL)
                                      && other.startsWith(name.substring(0, name.length() - 1)))
                          .toList();
              if (found.isEmpty()) {
                throw new InputException(
                    "The kernel is on '%s', which is not an input column; %s.",
                    name,
                    Spelling.nearest(name, known)
                        .map(near -> "try '" + near + "'")
                        .orElse("use one of " + Phrases.list(known)));
              }
              return found.stream();
            })
        .distinct()
        .toList();
  }
}
