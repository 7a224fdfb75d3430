package dev.dkm.advice;

import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Scaling;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Picks;
import dev.dkm.api.spi.advice.OpenModel;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.input.InputColumn;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Spends every other run on the other categories, once little is left to gain in the best one. A GP
 * on few rows is too sure of how alike its categories are, so it would only polish the first good
 * one that it met.
 *
 * @param runs the measured rows, of which the last is the latest
 */
record OtherCategories(OpenModel model, Wishes wishes, Table runs, Beliefs measured) {
  /**
   * An expected improvement under this share of the results' deviation is polish. Values from 0.02
   * to 0.1 do about as well on made-up mixtures.
   */
  private static final double POLISH = 0.05;

  /**
   * Some candidates in their order of worth; but those in other categories first, if it is their
   * turn.
   *
   * @param logBest the logarithm of the first one's worth
   */
  int[] first(int[] order, Table candidates, double logBest) {
    List<InputColumn> columns =
        model.schema().columns().stream()
            .filter(
                column ->
                    column.features().stream()
                        .limit(1)
                        .anyMatch(feature -> feature.role() == Feature.Role.INDICATOR))
            .toList();
    if (columns.isEmpty() || wishes.goals().isEmpty() || runs.rows() > Surrogate.FEW_ROWS) {
      return order;
    }
    double[] scores =
        Stream.of(measured.means()).mapToDouble(means -> wishes.scores(means)[0]).toArray();
    int best =
        Picks.largest(
            IntStream.range(0, scores.length)
                .mapToDouble(
                    row ->
                        wishes.allows(measured.means()[row])
                            ? scores[row]
                            : Double.NEGATIVE_INFINITY)
                .toArray());
    IntFunction<List<String>> tried = categories(columns, runs);
    List<String> leading = tried.apply(best);
    if (logBest > Math.log(POLISH * Scaling.of(scores).sd())
        || !tried.apply(runs.rows() - 1).equals(leading)) {
      return order;
    }
    IntFunction<List<String>> offered = categories(columns, candidates);
    return IntStream.of(order)
        .boxed()
        .sorted(Comparator.comparing(row -> offered.apply(row).equals(leading)))
        .mapToInt(row -> row)
        .toArray();
  }

  private static IntFunction<List<String>> categories(List<InputColumn> columns, Table rows) {
    List<Column> cells =
        columns.stream().map(input -> input.respelled(new ColumnText(rows, input.name()))).toList();
    return row -> cells.stream().map(column -> column.text(row)).toList();
  }
}
