package dev.dkm.core.internal.preprocess;

import com.google.common.base.Suppliers;
import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Task;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Links;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.SideColumn;
import dev.dkm.api.spi.input.Encoding;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.learner.Graph;
import dev.dkm.api.spi.learner.Rows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * A data set's rows under an encoder. Targets and weights are read only when they are first asked
 * for, so predicting never trips over them.
 */
final class EncodedData implements Rows {
  private final Dataset data;
  private final Targets targets;
  private final List<SideInput> sides;
  private final int width;
  private final List<InputColumn> columns;

  /** By row, for those that have any. */
  private final Map<Integer, List<Integer>> unknown = new HashMap<>();

  private final Encoding.Features features;
  private final Supplier<List<double[]>> y;
  private final List<Supplier<double[]>> sideCells;
  private final Supplier<List<IntFunction<Optional<String>>>> unusual;
  private final IntFunction<List<String>> changed;
  private final int weight;
  private final int knownNoise;
  private final Optional<Links> links;
  private final Optional<Graph> graph;

  /** The data must have the columns that the encoder reads. */
  EncodedData(Encoder encoder, Dataset data, Listener listener) {
    Table table = data.table();
    this.data = data;
    this.links = table.links().filter(own -> encoder.encoding().linksRows());
    this.graph = links.map(own -> EncodedGraph.of(own, encoder));
    this.targets = encoder.targets();
    this.sides = encoder.sides();
    this.width = encoder.features().size();
    this.columns = encoder.extendedBy(table, false).columns();
    this.features =
        encoder.inputs().isEmpty()
            ? encoder.encoding().features(data, listener)
            : cells(table, listener);
    this.y =
        Suppliers.memoize(
            () ->
                IntStream.range(0, targets.names().size())
                    .mapToObj(
                        target ->
                            table.has(targets.names().get(target))
                                ? targets.encode(table, target)
                                : DoubleStream.generate(() -> Double.NaN)
                                    .limit(data.rows())
                                    .toArray())
                    .toList());
    this.sideCells =
        sides.stream()
            .<Supplier<double[]>>map(
                side ->
                    side.isWeight()
                        ? Suppliers.memoize(() -> side.read(table))
                        : Suppliers.ofInstance(side.read(table)))
            .toList();
    this.unusual =
        Suppliers.memoize(
            () ->
                columns.stream()
                    .filter(column -> encoder.encoding().kernel().isEmpty())
                    .map(column -> column.flags(new ColumnText(table, column.name())))
                    .toList());
    this.changed = encoder.review().changed(table);
    List<String> names = encoder.sideNames();
    this.weight = names.indexOf(SideColumn.WEIGHT.option().name());
    this.knownNoise = names.indexOf(SideColumn.KNOWN_NOISE.option().name());
  }

  @Override
  public int size() {
    return data.rows();
  }

  @Override
  public int width() {
    return width;
  }

  @Override
  public List<InputColumn> columns() {
    return columns;
  }

  @Override
  public void features(int row, double[] into) {
    features.write(row, into);
  }

  @Override
  public double target(int row, int index) {
    return y.get().get(index)[row];
  }

  @Override
  public void targets(int row, double[] into) {
    for (int j = 0; j < targets.outputs(); j++) {
      double value =
          targets.task() == Task.REGRESSION ? target(row, j) : target(row, 0) == j ? 1 : 0;
      into[j] = Double.isNaN(value) ? 0 : value;
    }
  }

  @Override
  public double side(int row, int index) {
    return sides.get(index).value(sideCells.get(index).get()[row], target(row, 0), targets);
  }

  @Override
  public double side(int row, int index, double level) {
    return sides.get(index).isWeight()
        ? 1
        : sides.get(index).value(sideCells.get(index).get()[row], level, targets);
  }

  @Override
  public double weight(int row) {
    return weight < 0 ? 1 : side(row, weight);
  }

  @Override
  public double knownNoise(int row, double level) {
    return knownNoise < 0 ? 0 : side(row, knownNoise, level);
  }

  @Override
  public List<Integer> unknown(int row) {
    return unknown.isEmpty() ? List.of() : unknown.getOrDefault(row, List.of());
  }

  @Override
  public List<String> flags(int row) {
    List<String> flags = new ArrayList<>();
    List<IntFunction<Optional<String>>> all = unusual.get();
    for (int i = 0; i < all.size(); i++) {
      String name = columns.get(i).name();
      all.get(i).apply(row).ifPresent(flag -> flags.add(flag + ":" + name));
    }
    changed.apply(row).forEach(name -> flags.add("outside:" + name));
    return List.copyOf(flags);
  }

  @Override
  public Optional<Graph> graph() {
    return graph;
  }

  @Override
  public int node(int row) {
    return links.map(own -> own.places().applyAsInt(row)).orElse(row);
  }

  @Override
  public String place(int row) {
    return data.table().place(row);
  }

  @Override
  public boolean isBound(int row) {
    return IntStream.range(0, sides.size())
        .anyMatch(i -> sides.get(i).kind() == SideColumn.Kind.BOUND && side(row, i, 0) == 1);
  }

  private Encoding.Features cells(Table table, Listener listener) {
    if ((long) table.rows() * width > Integer.MAX_VALUE - 64) {
      throw new InputException(
          "%d rows of %d features exceed the limit of 2^31 values; use --limit %d, or Spark.",
          table.rows(), width, Integer.MAX_VALUE / width - 64);
    }
    double[] values = new double[table.rows() * width];
    int at = 0;
    for (int i = 0; i < columns.size(); i++) {
      InputColumn column = columns.get(i);
      int place = i;
      int first = at;
      int own = column.width();
      column
          .encode(
              new ColumnText(table, column.name()),
              (row, feature, value) ->
                  values[row * width + first + Objects.checkIndex(feature, own)] = value,
              listener)
          .stream()
          .forEach(row -> unknown.computeIfAbsent(row, key -> new ArrayList<>()).add(place));
      at += own;
    }
    return (row, into) -> System.arraycopy(values, row * width, into, 0, width);
  }
}
