package dev.dkm.advice;

import dev.dkm.api.InputException;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.advice.OpenModel;
import dev.dkm.api.spi.input.InputColumn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The rows within some bounds, as points of the unit cube. */
final class SearchSpace {
  private final List<String> names;
  private final List<InputColumn.Range> axes;

  SearchSpace(OpenModel model, List<String> bounds) {
    names = model.schema().columns().stream().map(InputColumn::name).toList();
    if (!model.hasPlainColumns()) {
      throw new InputException(
          "This model's inputs have no bounds to search within; give --candidates.");
    }
    Map<String, String> given = new HashMap<>();
    for (String bound : bounds) {
      int sign = bound.lastIndexOf('=');
      String name = bound.substring(0, Math.max(0, sign)).strip();
      if (!names.contains(name)) {
        throw new InputException(
            "--bounds has '%s', which names no input; write NAME=LOW:HIGH for any of %s.",
            bound, String.join(", ", names));
      }
      given.put(name, bound.substring(sign + 1).strip());
    }
    axes =
        model.schema().columns().stream()
            .map(
                input ->
                    input
                        .range(Optional.ofNullable(given.get(input.name())))
                        .orElseThrow(
                            () ->
                                new InputException(
                                    "The column '%s' has no bounds to search within; give"
                                        + " --candidates.",
                                    input.name())))
            .toList();
  }

  int size() {
    return axes.size();
  }

  Table table(List<double[]> points) {
    return Table.of(
        IntStream.range(0, size())
            .mapToObj(j -> axes.get(j).at(points.stream().mapToDouble(point -> point[j]).toArray()))
            .toList());
  }

  /** The nearest point to each of a table's rows. */
  List<double[]> points(Table table) {
    List<double[]> columns =
        IntStream.range(0, size())
            .mapToObj(j -> axes.get(j).places(new ColumnText(table, names.get(j))))
            .toList();
    return IntStream.range(0, table.rows())
        .mapToObj(
            row ->
                columns.stream()
                    .mapToDouble(column -> Double.isNaN(column[row]) ? 0.5 : inside(column[row]))
                    .toArray())
        .toList();
  }

  static double inside(double share) {
    return Math.max(0, Math.min(1, share));
  }
}
