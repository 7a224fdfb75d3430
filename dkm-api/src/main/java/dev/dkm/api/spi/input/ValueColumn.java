package dev.dkm.api.spi.input;

import dev.dkm.api.Listener;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Scaling;
import dev.dkm.api.data.Spread;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Picks;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A {@link ValueKind}'s column: an index, and then the measures that vary.
 *
 * @param fitted how many of the values training had
 * @param used the place of each of those measures among the analysis's
 */
record ValueColumn(
    String name,
    ValueKind kind,
    RawValues values,
    int fitted,
    ValueKind.Analysis analysis,
    List<Integer> used,
    List<Feature> features)
    implements InputColumn {
  /** The standard deviations at which a measure is cut off. */
  private static final double FARTHEST = 100;

  /** The values that a measure's scaling and spread are taken from. */
  private static final int SAMPLE = 5000;

  static ValueColumn fit(ValueKind kind, ColumnText cells) {
    RawValues values = RawValues.NONE.extendedBy(read(kind, cells).stream());
    ValueKind.Analysis analysis = kind.analyse(values, Optional.empty());
    List<double[]> sample =
        IntStream.of(Picks.thin(values.size(), SAMPLE))
            .mapToObj(index -> analysis.measure(values, index))
            .toList();
    SavedState state = SavedState.EMPTY;
    for (int j = 0; j < analysis.measures().size(); j++) {
      int place = j;
      double[] own =
          sample.stream()
              .mapToDouble(all -> all[place])
              .filter(Double::isFinite)
              .sorted()
              .toArray();
      Scaling scaling = Scaling.of(own);
      if (scaling.sd() > 0) {
        state =
            with(state, j, scaling, Spread.of(Arrays.stream(own).map(scaling::encode).toArray()));
      }
    }
    return of(kind, cells.name(), values, values.size(), analysis, state);
  }

  static ValueColumn of(ValueKind kind, String name, SavedState state) {
    int fitted = state.numbers("fitted").get(0).intValue();
    List<String> all = state.texts("values");
    RawValues training = new RawValues(all.subList(0, fitted));
    return of(
        kind,
        name,
        training.extendedBy(all.stream().skip(fitted)),
        fitted,
        kind.analyse(training, Optional.of(state)),
        state);
  }

  private static ValueColumn of(
      ValueKind kind,
      String name,
      RawValues values,
      int fitted,
      ValueKind.Analysis analysis,
      SavedState state) {
    List<Map.Entry<String, Feature.Role>> measures = List.copyOf(analysis.measures().entrySet());
    List<Integer> used =
        IntStream.range(0, measures.size())
            .filter(j -> !state.numbers("scaling" + j).isEmpty())
            .boxed()
            .toList();
    return new ValueColumn(
        name,
        kind,
        values,
        fitted,
        analysis,
        used,
        Stream.concat(
                Stream.of(Feature.of(Feature.Role.INDEX, name)),
                used.stream()
                    .map(
                        j ->
                            new Feature(
                                measures.get(j).getValue(),
                                name + ": " + measures.get(j).getKey(),
                                new Scaling(
                                    state.numbers("scaling" + j).get(0),
                                    state.numbers("scaling" + j).get(1)),
                                new Spread(
                                    state.numbers("values" + j), state.numbers("shares" + j)))))
            .toList());
  }

  @Override
  public SavedState state() {
    SavedState state =
        analysis
            .state()
            .withTexts("values", values)
            .withNumbers("fitted", List.of((double) fitted));
    for (int i = 0; i < used.size(); i++) {
      state = with(state, used.get(i), features.get(i + 1).scaling(), features.get(i + 1).spread());
    }
    return state;
  }

  @Override
  public List<Bag> bags() {
    return analysis.bags();
  }

  @Override
  public BitSet encode(ColumnText cells, Output output, Listener listener) {
    List<String> own = read(kind, cells);
    RawValues all = values.extendedBy(own.stream());
    BitSet unknown = new BitSet();
    Map<Integer, double[]> known = new HashMap<>();
    for (int row = 0; row < own.size(); row++) {
      double[] encoded =
          known.computeIfAbsent(all.place(own.get(row)), index -> encoded(all, index));
      for (int j = 0; j < encoded.length; j++) {
        output.set(row, j, encoded[j]);
      }
      unknown.set(row, isStrange(own.get(row)));
    }
    return unknown;
  }

  @Override
  public double[] typical(double share) {
    return encoded(values, (int) (share * fitted));
  }

  @Override
  public IntFunction<Optional<String>> flags(ColumnText cells) {
    List<String> own = read(kind, cells);
    return row ->
        own.get(row).isEmpty()
            ? Optional.of("gap")
            : Optional.of("outside").filter(flag -> isStrange(own.get(row)));
  }

  @Override
  public Optional<Column> decode(Matrix encoded, double precision) {
    return Optional.of(values.decode(name, encoded));
  }

  @Override
  public InputColumn extendedBy(ColumnText cells) {
    return new ValueColumn(
        name,
        kind,
        values.extendedBy(read(kind, cells).stream()),
        fitted,
        analysis,
        used,
        features);
  }

  @Override
  public Optional<Range> range(Optional<String> bounds) {
    return Optional.of(values.range(name, bounds));
  }

  @Override
  public Set<String> pieces(int index) {
    return analysis.pieces(values.get(index));
  }

  private boolean isStrange(String value) {
    int place = values.place(value);
    return (place < 0 || place >= fitted) && (value.isEmpty() || !analysis.isFamiliar(value));
  }

  private double[] encoded(RawValues all, int index) {
    double[] measured = analysis.measure(all, index);
    double[] encoded = new double[features.size()];
    encoded[0] = Feature.ofIndex(index);
    for (int j = 1; j < encoded.length; j++) {
      double scaled = features.get(j).scaling().encode(measured[used.get(j - 1)]);
      encoded[j] = Double.isNaN(scaled) ? 0 : Math.max(-FARTHEST, Math.min(FARTHEST, scaled));
    }
    return encoded;
  }

  private static List<String> read(ValueKind kind, ColumnText cells) {
    return IntStream.range(0, cells.size())
        .mapToObj(row -> cells.label(row).isEmpty() ? "" : kind.value(cells, row))
        .toList();
  }

  private static SavedState with(SavedState state, int measure, Scaling scaling, Spread spread) {
    return state
        .withNumbers("scaling" + measure, List.of(scaling.mean(), scaling.sd()))
        .withNumbers("values" + measure, spread.values())
        .withNumbers("shares" + measure, spread.shares());
  }
}
