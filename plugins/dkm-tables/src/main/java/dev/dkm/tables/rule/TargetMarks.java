package dev.dkm.tables.rule;

import dev.dkm.api.Option;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.input.TableRule;
import dev.dkm.tables.column.Sentinels;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Reads a numeric target's cells that are no plain measurements. Inputs have their own kinds for
 * these.
 */
final class TargetMarks implements TableRule {
  @Override
  public int order() {
    return 20;
  }

  @Override
  public Table screen(Case given) {
    Table table = given.table();
    for (ColumnText cells : Cases.measured(given)) {
      double[] values = Cases.numbers(cells);
      Set<Double> sentinels = Sentinels.in(cells, values);
      Sentinels.note(cells, values, sentinels, given.listener());
      // Among a few values, <1 may be the name of a class.
      boolean measurement =
          given.options().hasAny(Option.TASK)
              || Arrays.stream(values).distinct().count() > WholeTargets.FEW;
      int[] limits =
          IntStream.range(0, values.length)
              .filter(row -> measurement && cells.side(row) != 0)
              .toArray();
      if (limits.length > 0) {
        given
            .listener()
            .note(
                "Column '"
                    + cells.name()
                    + "' has "
                    + limits.length
                    + " limits such as "
                    + cells.label(limits[0])
                    + cells.first(limits[0])
                    + ", which count as their numbers.");
      }
      if (limits.length > 0 || !sentinels.isEmpty()) {
        table =
            Cases.rewritten(
                table,
                cells.name(),
                row ->
                    sentinels.contains(values[row])
                        ? Optional.of("")
                        : Optional.of(cells.label(row).replaceFirst("^\\D=?\\h*", ""))
                            .filter(bare -> measurement && cells.side(row) != 0));
      }
    }
    return table;
  }
}
