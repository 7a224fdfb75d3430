package dev.dkm.core.internal.model;

import dev.dkm.api.InputException;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import dev.dkm.api.internal.Bounds;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.InputColumn;
import dev.dkm.core.internal.preprocess.Precomputed;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The rows within some bounds, as points of the unit cube. */
final class SearchSpace {
  private final List<Axis> axes = new ArrayList<>();

  /** A range of numbers, or some categories. */
  private record Axis(
      InputColumn input, double low, double high, boolean whole, List<String> categories) {
    Column column(double[] shares) {
      DoubleStream all = Arrays.stream(shares);
      if (!categories.isEmpty()) {
        return Column.of(
            input.name(),
            all.mapToObj(
                    share ->
                        categories.get(
                            Math.min(categories.size() - 1, (int) (share * categories.size()))))
                .toArray(String[]::new));
      }
      // More digits than this would only be noise to whoever sets up the measurement.
      int digits = high > low ? 5 - (int) Math.floor(Math.log10(high - low)) : 0;
      return input.column(
          all.map(
                  share ->
                      whole
                          ? Math.floor(low + share * (high - low + 1))
                          : BigDecimal.valueOf(low + share * (high - low))
                              .setScale(digits, RoundingMode.HALF_EVEN)
                              .doubleValue())
              .map(value -> Math.max(low, Math.min(high, value)))
              .toArray());
    }
  }

  SearchSpace(Encoder encoder, List<String> bounds) {
    if (encoder.takesImages() || Precomputed.holds(encoder.inputs())) {
      throw new InputException(
          "This model's inputs have no bounds to search within; give --candidates.");
    }
    List<String> names = encoder.inputs().stream().map(InputColumn::name).toList();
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
    encoder
        .inputs()
        .forEach(input -> axes.add(axis(input, Optional.ofNullable(given.get(input.name())))));
  }

  int size() {
    return axes.size();
  }

  Table table(List<double[]> points) {
    return Table.of(
        IntStream.range(0, size())
            .mapToObj(
                j -> axes.get(j).column(points.stream().mapToDouble(point -> point[j]).toArray()))
            .toList());
  }

  /** The nearest point to each of a table's rows. */
  List<double[]> points(Table table) {
    List<double[]> columns =
        axes.stream()
            .map(
                axis ->
                    axis.categories.isEmpty()
                        ? Arrays.stream(axis.input.values(table))
                            .map(
                                value ->
                                    (value - axis.low + (axis.whole ? 0.5 : 0))
                                        / (axis.high - axis.low + (axis.whole ? 1 : 0)))
                            .toArray()
                        : IntStream.range(0, table.rows())
                            .mapToDouble(
                                row ->
                                    (axis.categories.indexOf(
                                                table.column(axis.input.name()).text(row))
                                            + 0.5)
                                        / axis.categories.size())
                            .toArray())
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

  private static Axis axis(InputColumn input, Optional<String> given) {
    if (input.kind() == InputColumn.Kind.CATEGORY) {
      List<String> known =
          input.categories().stream().filter(category -> !category.isEmpty()).toList();
      List<String> chosen =
          given
              .map(text -> known.contains(text) ? List.of(text) : List.of(text.split(":", -1)))
              .orElse(known);
      if (!known.containsAll(chosen)) {
        throw new InputException(
            "--bounds gives '%s' the categories %s; choose from %s, joined by colons.",
            input.name(), chosen, known);
      }
      return new Axis(input, 0, 1, false, chosen);
    }
    Bounds range = given.map(text -> range(input, text)).orElse(input.range(Math.sqrt(3)));
    boolean whole = input.isWhole() && range.floor() % 1 == 0 && range.ceiling() % 1 == 0;
    return new Axis(input, range.floor(), range.ceiling(), whole, List.of());
  }

  private static Bounds range(InputColumn input, String text) {
    String[] ends = text.split(":", -1);
    double[] values =
        input.values(
            new Table(List.of(Column.of(input.name(), ends)), row -> "--bounds", Options.DEFAULTS));
    if (ends.length > 2 || !(values[0] <= values[ends.length - 1])) {
      throw new InputException(
          "--bounds gives '%s' the range %s; write LOW:HIGH, with the lower value first.",
          input.name(), text);
    }
    return new Bounds(values[0], values[ends.length - 1]);
  }
}
