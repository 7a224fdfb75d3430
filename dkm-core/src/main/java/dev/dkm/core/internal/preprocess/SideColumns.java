package dev.dkm.core.internal.preprocess;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.SideColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fits the side columns that the library itself reads, and those that a likelihood declares. */
public final class SideColumns {

  private static final List<SideColumn> OWN = List.of(SideColumn.KNOWN_NOISE, SideColumn.WEIGHT);

  private SideColumns() {}

  /** Those for which the options name a table's column. */
  public static List<SideColumn> named(Options options, @Nullable Likelihood likelihood) {
    return Stream.concat(
            OWN.stream(), likelihood == null ? Stream.of() : likelihood.sideColumns().stream())
        .distinct()
        .filter(side -> options.get(side.option()).isPresent())
        .toList();
  }

  /**
   * Fits those, and weights for the targets that have gaps and for classes that are to be balanced.
   */
  static List<SideInput> fit(
      Table table, Targets targets, Options options, @Nullable Likelihood likelihood) {
    List<SideInput> sides = new ArrayList<>();
    named(options, likelihood)
        .forEach(
            side ->
                sides.add(
                    SideInput.fit(side, options.get(side.option()).orElseThrow(), table, targets)));
    for (int target = 0; target < targets.names().size(); target++) {
      String column = targets.names().get(target);
      if (new ColumnText(table, column).labels().anyMatch(String::isEmpty)) {
        sides.add(
            new SideInput(
                SideColumn.FILLED + target, column, SideColumn.WEIGHT.kind(), 1, false, List.of()));
      }
    }
    if (options.get(Option.BALANCE).orElse(false)) {
      if (targets.task() != Task.CLASSIFICATION) {
        throw new InputException("--balance needs classes; drop it, or add --task classification.");
      }
      String name = SideColumn.WEIGHT.option().name();
      SideInput weight =
          sides.stream()
              .filter(side -> side.name().equals(name))
              .findFirst()
              .orElse(new SideInput(name, "", SideColumn.WEIGHT.kind(), 1, false, List.of()));
      sides.remove(weight);
      sides.add(weight.balanced(table, targets));
    }
    return sides;
  }
}
