package dev.dkm.tables.column;

import dev.dkm.api.Listener;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.input.RawValues;
import dev.dkm.api.spi.input.SavedState;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/** Text, whose one feature points to it in a list of values. */
record StringColumn(String name, RawValues values) implements InputColumn {
  @Override
  public List<Feature> features() {
    return List.of(Feature.of(Feature.Role.INDEX, name));
  }

  @Override
  public BitSet encode(ColumnText cells, Output features, Listener listener) {
    for (int row = 0; row < cells.size(); row++) {
      features.set(row, 0, Feature.ofIndex(values.place(cells.label(row))));
    }
    return new BitSet();
  }

  @Override
  public SavedState state() {
    return SavedState.EMPTY.withTexts("values", values);
  }

  @Override
  public double[] typical(double share) {
    return new double[] {Feature.ofIndex((int) (share * values.size()))};
  }

  @Override
  public IntFunction<Optional<String>> flags(ColumnText cells) {
    return row -> Optional.of("gap").filter(flag -> cells.label(row).isEmpty());
  }

  @Override
  public Optional<Column> decode(Matrix features, double precision) {
    return Optional.of(values.decode(name, features));
  }

  @Override
  public InputColumn extendedBy(ColumnText cells) {
    return new StringColumn(name, values.extendedBy(cells.labels()));
  }
}
