package dev.dkm.api.spi.learner;

import dev.dkm.api.math.Matrix;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The training rows that a member holds, a row each, as {@link Rows} gave them.
 *
 * @param targets one-hot for classes
 * @param sides a column for each of {@link Schema#sides}
 * @param precision the share of a feature's size to which it is kept
 */
public record HeldRows(Matrix features, Matrix targets, List<Matrix> sides, double precision) {
  /** The rows of several holders, of which so many have each row. */
  public static HeldRows union(List<HeldRows> holders, int each) {
    Map<List<Matrix>, Integer> counts = new LinkedHashMap<>();
    for (HeldRows holder : holders) {
      List<Matrix> parts =
          Stream.concat(Stream.of(holder.features, holder.targets), holder.sides.stream()).toList();
      IntStream.range(0, holder.features.rows())
          .forEach(
              row ->
                  counts.merge(
                      parts.stream().map(part -> Matrix.of(part.row(row))).toList(),
                      1,
                      Integer::sum));
    }
    List<List<Matrix>> rows =
        counts.entrySet().stream()
            .flatMap(
                entry ->
                    Collections.nCopies((entry.getValue() - 1) / each + 1, entry.getKey()).stream())
            .toList();
    List<Matrix> parts =
        IntStream.range(0, rows.get(0).size())
            .mapToObj(
                i ->
                    Matrix.of(
                        rows.stream().map(row -> row.get(i).toArray()).toArray(double[][]::new)))
            .toList();
    return new HeldRows(
        parts.get(0), parts.get(1), parts.subList(2, parts.size()), holders.get(0).precision);
  }
}
