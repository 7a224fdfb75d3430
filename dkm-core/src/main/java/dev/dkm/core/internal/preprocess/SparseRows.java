package dev.dkm.core.internal.preprocess;

import com.google.common.collect.Sets;
import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Gives a sparse table the columns that it leaves out, as zeros. */
final class SparseRows {
  private static final Pattern NUMBERED = Pattern.compile("x\\d{1,9}");
  private static final String FIRST = "x0";

  private SparseRows() {}

  /**
   * A table of numbered columns can only leave out others like them.
   *
   * @param unused those that training saw, and that are no inputs
   */
  static Table filled(Table table, List<String> inputs, Set<String> unused, List<String> targets) {
    boolean numbered =
        table.columns().stream()
            .map(Column::name)
            .allMatch(name -> isNumbered(name) || name.equals("y") || targets.contains(name));
    if (numbered
        && !table.spelling().hasAny(Option.READER)
        && inputs.stream().allMatch(SparseRows::isNumbered)) {
      checkCounting(table, Sets.union(Set.copyOf(inputs), unused));
    }
    return new Table(
        Stream.concat(
                table.columns().stream(),
                inputs.stream()
                    .filter(name -> !table.has(name) && (!numbered || isNumbered(name)))
                    .map(name -> Column.of(name, new double[table.rows()])))
            .toList(),
        table::place,
        table.spelling());
  }

  /** Some programs count from 0 and others from 1, which shows at the ends. */
  private static void checkCounting(Table table, Set<String> known) {
    String beyond =
        "x"
            + (1
                + known.stream()
                    .filter(SparseRows::isNumbered)
                    .mapToInt(name -> Integer.parseInt(name.substring(1)))
                    .max()
                    .orElse(0));
    if (table.has(FIRST) ? !known.contains(FIRST) : known.contains(FIRST) && table.has(beyond)) {
      throw new InputException(
          "Only one of this data and training's has x0, so they seem to count their columns"
              + " differently; give --reader 'libsvm(shift=%d)' to renumber these, or a shift of 0"
              + " if they count alike.",
          table.has(FIRST) ? 1 : -1);
    }
  }

  private static boolean isNumbered(String name) {
    return NUMBERED.matcher(name).matches();
  }
}
