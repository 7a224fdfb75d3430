package dev.dkm.series.internal.learn;

import dev.dkm.api.data.Scaling;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.api.spi.learner.Schema;
import dev.dkm.series.internal.time.History;
import dev.dkm.series.internal.time.NameColumn;
import dev.dkm.series.internal.time.TimeColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where a schema's features have the time, the series and the other inputs.
 *
 * @param keys the places of the columns that tell series apart
 * @param others those of the other features that are numbers
 */
record Features(
    Schema schema,
    TimeColumn time,
    int timeAt,
    List<NameColumn> names,
    List<Integer> keys,
    List<Integer> others,
    List<Feature> inputs,
    List<String> owners) {
  static Features of(Schema schema) {
    List<NameColumn> names = new ArrayList<>();
    List<Integer> keys = new ArrayList<>();
    List<Integer> others = new ArrayList<>();
    List<Feature> inputs = new ArrayList<>();
    List<String> owners = new ArrayList<>();
    int timeAt = 0;
    int at = 0;
    for (InputColumn column : schema.columns()) {
      for (Feature feature : column.features()) {
        if (column instanceof TimeColumn) {
          timeAt = at;
        } else if (column instanceof NameColumn own) {
          names.add(own);
          keys.add(at);
        } else if (feature.role() != Feature.Role.INDEX) {
          others.add(at);
          inputs.add(feature);
          owners.add(column.name());
        }
        at++;
      }
    }
    return new Features(
        schema, time(schema).orElseThrow(), timeAt, names, keys, others, inputs, owners);
  }

  static Optional<TimeColumn> time(Schema schema) {
    return schema.columns().stream()
        .filter(TimeColumn.class::isInstance)
        .map(TimeColumn.class::cast)
        .findFirst();
  }

  /** Some rows, with their targets in their own units if those are wanted. */
  Stream<History.Entry> entries(Rows rows, boolean targets) {
    double[] x = new double[rows.width()];
    double[] none = new double[0];
    Map<List<Integer>, List<Integer>> shared = new HashMap<>();
    return IntStream.range(0, rows.size())
        .mapToObj(
            row -> {
              rows.features(row, x);
              return new History.Entry(
                  shared.computeIfAbsent(keys.stream().map(at -> (int) x[at]).toList(), key -> key),
                  x[timeAt],
                  targets
                      ? IntStream.range(0, schema.outputs())
                          .mapToDouble(j -> decoded(schema.scalings().get(j), rows.target(row, j)))
                          .toArray()
                      : none,
                  others.isEmpty() ? none : others.stream().mapToDouble(at -> x[at]).toArray(),
                  row);
            });
  }

  /** A zero must stay one, since it rules the logarithm out. */
  private static double decoded(Scaling scaling, double target) {
    return target == scaling.encode(0) ? 0 : scaling.decode(target);
  }
}
