package dev.dkm.tables.column;

import dev.dkm.api.Listener;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.input.ColumnKind;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.input.SavedState;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Numbers of which some are only limits, as in {@code <53}. A limit counts as its number, and a
 * marker says so.
 */
record LimitColumn(InputColumn numbers) implements InputColumn {
  /** Offers such columns. */
  static final class Kind implements ColumnKind {
    @Override
    public int suitability(ColumnText cells) {
      ColumnText.Census census = NumberKind.census(cells, false);
      int limits =
          census.numbers() == census.filled() || census.numbers() == 0
              ? 0
              : (int) IntStream.range(0, cells.size()).filter(row -> cells.side(row) != 0).count();
      return limits > 0 && census.isMostly(census.numbers() + limits) ? 35 : 0;
    }

    @Override
    public Verdict fit(ColumnText cells, Request request) {
      Verdict plain = NumberColumn.fit(cells, NumberColumn.Spelling.NUMBER, request);
      return plain
          .column()
          .map(
              own ->
                  new Verdict(
                      Optional.of(new LimitColumn(own)),
                      plain.description() + ", with a marker for the cells that are limits",
                      true))
          .orElse(plain);
    }

    @Override
    public InputColumn restore(String name, SavedState state) {
      return new LimitColumn(NumberColumn.of(name, state));
    }
  }

  @Override
  public String name() {
    return numbers.name();
  }

  @Override
  public List<Feature> features() {
    return Stream.concat(
            numbers.features().stream(),
            Stream.of("below", "above")
                .map(side -> Feature.of(Feature.Role.MARKER, name() + " is " + side + " a limit")))
        .toList();
  }

  @Override
  public BitSet encode(ColumnText cells, Output features, Listener listener) {
    for (int row = 0; row < cells.size(); row++) {
      int side = cells.side(row);
      if (side != 0) {
        features.set(row, numbers.width() + (side + 1) / 2, 1);
      }
    }
    return numbers.encode(cells, features, listener);
  }

  @Override
  public SavedState state() {
    return numbers.state();
  }

  @Override
  public double[] typical(double share) {
    return Arrays.copyOf(numbers.typical(share), width());
  }

  @Override
  public IntFunction<Optional<String>> flags(ColumnText cells) {
    return numbers.flags(cells);
  }

  @Override
  public Optional<Column> decode(Matrix features, double precision) {
    return numbers
        .decode(features, precision)
        .map(
            plain ->
                signed(
                    plain,
                    row ->
                        (int)
                            Math.round(
                                features.get(row, numbers.width() + 1)
                                    - features.get(row, numbers.width()))));
  }

  @Override
  public Column respelled(ColumnText cells) {
    return signed(numbers.respelled(cells), cells::side);
  }

  @Override
  public Optional<Range> range(Optional<String> bounds) {
    return numbers.range(bounds);
  }

  private static Column signed(Column plain, IntUnaryOperator sides) {
    return Column.of(
        plain.name(),
        IntStream.range(0, plain.size())
            .mapToObj(row -> List.of("<", "", ">").get(1 + sides.applyAsInt(row)) + plain.text(row))
            .toArray(String[]::new));
  }
}
