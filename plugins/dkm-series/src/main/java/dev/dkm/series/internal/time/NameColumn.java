package dev.dkm.series.internal.time;

import dev.dkm.api.Listener;
import dev.dkm.api.Options;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.spi.input.ColumnKind;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.input.RawValues;
import dev.dkm.api.spi.input.SavedState;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A column that tells series apart, as an index; that of an unknown name is -1. */
public final class NameColumn implements InputColumn {
  private final String name;
  private final RawValues names;

  /** It takes the columns that {@code --series} lists. */
  public static final class Kind implements ColumnKind {
    @Override
    public int suitability(ColumnText cells) {
      return 0;
    }

    @Override
    public boolean claims(String column, Options options) {
      return options.get(Layout.SERIES).filter(names -> names.contains(column)).isPresent();
    }

    @Override
    public Verdict fit(ColumnText cells, Request request) {
      NameColumn column = of(cells);
      return Verdict.of(column, "tells series apart, with " + column.names.size() + " values");
    }

    @Override
    public InputColumn restore(String name, SavedState state) {
      return new NameColumn(name, new RawValues(state.texts("names")));
    }
  }

  private NameColumn(String name, RawValues names) {
    this.name = name;
    this.names = names;
  }

  public static NameColumn of(ColumnText cells) {
    return new NameColumn(cells.name(), RawValues.NONE).extendedBy(cells);
  }

  @Override
  public String name() {
    return name;
  }

  /** The name that has an index. */
  public String label(int index) {
    return names.get(index);
  }

  /**
   * Each cell's index. A name that differs only in case, spaces or leading zeros matches if no
   * other does.
   */
  public int[] indices(ColumnText cells) {
    Map<String, Integer> known = new HashMap<>();
    return cells
        .labels()
        .mapToInt(label -> known.computeIfAbsent(label, names::loosePlace))
        .toArray();
  }

  @Override
  public List<Feature> features() {
    return List.of(Feature.of(Feature.Role.MARKER, name));
  }

  @Override
  public BitSet encode(ColumnText cells, Output features, Listener listener) {
    int[] indices = indices(cells);
    IntStream.range(0, indices.length).forEach(row -> features.set(row, 0, indices[row]));
    IntStream.range(0, indices.length)
        .filter(row -> indices[row] < 0)
        .findFirst()
        .ifPresent(
            row ->
                listener.warning(
                    "Column '"
                        + name
                        + "' names the series '"
                        + cells.label(row)
                        + "'"
                        + cells.first(row)
                        + ", which the model has never seen and can only guess at; add its rows"
                        + " with dkm update."));
    return new BitSet();
  }

  @Override
  public IntFunction<Optional<String>> flags(ColumnText cells) {
    int[] indices = indices(cells);
    return row -> indices[row] < 0 ? Optional.of("unseen") : Optional.empty();
  }

  @Override
  public double[] typical(double share) {
    return new double[] {Math.floor(share * names.size())};
  }

  @Override
  public NameColumn extendedBy(ColumnText cells) {
    IntStream.range(0, cells.size())
        .filter(row -> cells.label(row).isEmpty())
        .findFirst()
        .ifPresent(
            row -> {
              throw cells.wrong(
                  row,
                  "the name of a series; fill the cell, or keep such a name with --not-missing");
            });
    return new NameColumn(
        name,
        names.extendedBy(cells.labels().distinct().filter(label -> names.loosePlace(label) < 0)));
  }

  @Override
  public SavedState state() {
    return SavedState.EMPTY.withTexts("names", names);
  }
}
