package dev.dkm.api.spi;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.internal.Phrases;
import dev.dkm.api.internal.SpecText;
import dev.dkm.api.internal.Spelling;
import dev.dkm.api.internal.Values;
import dev.dkm.api.spi.input.InputColumn;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Takes apart the kernels that users write on columns, such as {@code rbf[a,b]+periodic[t]}. A name
 * that ends in a star stands for all that begin so.
 */
public final class WrittenKernels {
  /** Stands for all columns. */
  public static final String ALL = "*";

  private WrittenKernels() {}

  /** What stands between the brackets of a factor; all columns if it has none. */
  public static String columns(Spec factor) {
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
        : parts(spec).stream().flatMap(WrittenKernels::factors);
  }

  /** Whether an expression names any columns. */
  public static boolean namesColumns(Spec spec) {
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

  /** The kernel among some options, if it is on columns. */
  public static Optional<Spec> in(Options options) {
    return options.get(Option.KERNEL).filter(WrittenKernels::namesColumns);
  }

  /**
   * A written kernel as one {@link ColumnKernel}, in which each term has a learned variance.
   *
   * @param nugget is added between each row and itself
   */
  public static Spec expression(Spec written, double nugget) {
    return Spec.of("expression").with("of", written).with("nugget", nugget);
  }

  /** Whether any factor of a written kernel {@link ColumnKernel#needsRealRows}. */
  public static boolean needsRealRows(Spec written, Factories factories) {
    return factors(written)
        .flatMap(factor -> columnKernel(factor, factories).stream())
        .anyMatch(ColumnKernel::needsRealRows);
  }

  /** A factor's kernel, unless that is one of Gram entries. */
  public static Optional<ColumnKernel> columnKernel(Spec factor, Factories factories) {
    return Optional.of(kernel(factor))
        .filter(spec -> factories.ids(ColumnKernel.class).contains(spec.id()))
        .map(spec -> factories.create(ColumnKernel.class, spec));
  }

  /**
   * Whether a network's kernel may read the raw values of some columns, and so needs the rows that
   * had them.
   */
  public static boolean readsValues(Plan plan, List<InputColumn> columns) {
    return plan.input().settings().containsKey("kernel")
        && columns.stream().anyMatch(column -> !column.values().isEmpty());
  }
}
