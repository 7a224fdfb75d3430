package dev.dkm.tables.column;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.DateOrder;
import dev.dkm.api.data.Scaling;
import dev.dkm.api.data.Spread;
import dev.dkm.api.data.Table;
import dev.dkm.api.data.WildValues;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.input.ColumnKind;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.input.Interval;
import dev.dkm.api.spi.input.SavedState;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A column of numbers or dates, standardised.
 *
 * @param gapFlag whether a second feature marks the gaps, which are filled with the mean
 * @param spread none under edition 1 of the rules
 * @param limited whether training had wild values, so that distance beyond the spread counts by its
 *     logarithm
 * @param century the first of the hundred years that a year of two digits lies in; 0 before edition
 *     3, which also brings sentinels
 * @param sentinels the numbers that stood for gaps in training
 * @param knee as in {@link Interval#bent}, which comes before the scaling
 */
record NumberColumn(
    String name,
    Spelling spelling,
    Scaling scaling,
    boolean gapFlag,
    Spread spread,
    boolean limited,
    int century,
    Set<Double> sentinels,
    double knee)
    implements InputColumn {
  /** Standard deviations beyond which a value could overflow a kernel, and is cut off. */
  private static final double FARTHEST = 1e6;

  /** The share of its range by which a value may lie beyond the training values without a flag. */
  private static final double MARGIN = 0.05;

  /** How the cells are read. Files hold the names. */
  enum Spelling {
    NUMBER,
    /** Training's dates said nothing of the order of day and month. */
    DATE,
    DATE_DAY_FIRST,
    DATE_MONTH_FIRST,
    DATE_MONTH_FIRST_WITH_DOTS,
    DATE_YEAR_FIRST;

    static Spelling of(DateOrder order) {
      return valueOf(DATE + "_" + order);
    }

    /** NaN for a gap. */
    double[] read(ColumnText cells, int century) {
      if (this == NUMBER) {
        return cells.numbers(true);
      }
      DateOrder order =
          this == DATE
              ? cells.dateOrder(century != 0).orElse(DateOrder.DAY_FIRST)
              : DateOrder.valueOf(name().replace(DATE + "_", ""));
      return century == 0 ? cells.days(order) : cells.days(order, century);
    }
  }

  static ColumnKind.Verdict fit(ColumnText cells, Spelling spelling, ColumnKind.Request request) {
    return fit(cells, spelling, request, false);
  }

  static ColumnKind.Verdict fit(
      ColumnText cells, Spelling spelling, ColumnKind.Request request, boolean logarithmic) {
    boolean lenient = request.edition() > 2;
    double[] first = spelling.read(cells, 0);
    int century =
        !lenient
            ? 0
            : spelling == Spelling.NUMBER
                ? 1
                : LocalDate.ofEpochDay((long) Scaling.ofBulk(first).mean()).getYear() - 50;
    Set<Double> sentinels =
        lenient && spelling == Spelling.NUMBER ? Sentinels.in(cells, first) : Set.of();
    Sentinels.note(cells, first, sentinels, request.listener());
    double[] read =
        spelling != Spelling.NUMBER
            ? spelling.read(cells, century)
            : sentinels.isEmpty()
                ? first
                : Arrays.stream(first)
                    .map(value -> sentinels.contains(value) ? Double.NaN : value)
                    .toArray();
    double knee = logarithmic ? LogKind.knee(read) : 0;
    double[] values =
        knee == 0 ? read : Arrays.stream(read).map(value -> Interval.bent(value, knee)).toArray();
    boolean onKernel = request.onKernel() || isTime(cells, request);
    WildValues split =
        onKernel
            ? new WildValues(
                Arrays.stream(values).filter(Double::isFinite).sorted().toArray(), new double[0])
            : WildValues.of(values);
    boolean limited = request.edition() > 1 && split.wild().length > 0;
    Scaling scaling = Scaling.of(limited ? split.tame() : values);
    long gaps = Arrays.stream(values).filter(Double::isNaN).count();
    if (scaling.sd() == 0 && gaps == 0 && !onKernel) {
      return ColumnKind.Verdict.leftOut("it is constant");
    }
    if (spelling == Spelling.NUMBER && limited) {
      request
          .listener()
          .warning(
              "Column '"
                  + cells.name()
                  + "' "
                  + WildValues.of(read).finding().orElse("holds values far from its others")
                  + ". Such values count for less; correct any that are slips.");
    }
    Scaling usable = scaling.sd() > 0 ? scaling : new Scaling(scaling.mean(), 1);
    Spread spread =
        request.edition() > 1
            ? Spread.of(Arrays.stream(split.tame()).map(usable::encode).toArray())
            : Spread.NONE;
    String what =
        knee > 0
            ? "number, by its logarithm (--numeric keeps its own scale)"
            : spelling == Spelling.NUMBER
                ? String.format(
                    Locale.ROOT, "number, mean %.4g, sd %.4g", scaling.mean(), scaling.sd())
                : "date, around " + LocalDate.ofEpochDay((long) scaling.mean());
    return ColumnKind.Verdict.of(
        new NumberColumn(
            cells.name(), spelling, usable, gaps > 0, spread, limited, century, sentinels, knee),
        what + (gaps > 0 ? ", " + gaps + " gaps" : ""));
  }

  /** The column of times keeps its values, as one that a kernel names does. */
  static boolean isTime(ColumnText cells, ColumnKind.Request request) {
    return request.options().get(Option.TIME_COLUMN).filter(cells.name()::equals).isPresent();
  }

  static NumberColumn of(String name, SavedState state) {
    List<Double> scaling = state.numbers("scaling");
    List<String> traits = state.texts("traits");
    return new NumberColumn(
        name,
        Spelling.valueOf(state.texts("spelling").get(0)),
        new Scaling(scaling.get(0), scaling.get(1)),
        traits.contains("gapFlag"),
        new Spread(state.numbers("values"), state.numbers("shares")),
        traits.contains("limited"),
        state.numbers("century").stream().mapToInt(Double::intValue).sum(),
        new TreeSet<>(state.numbers("sentinels")),
        state.numbers("knee").stream().mapToDouble(own -> own).sum());
  }

  @Override
  public SavedState state() {
    return SavedState.EMPTY
        .withTexts("spelling", List.of(spelling.name()))
        .withTexts(
            "traits",
            Stream.of(gapFlag ? "gapFlag" : "", limited ? "limited" : "")
                .filter(trait -> !trait.isEmpty())
                .toList())
        .withNumbers("scaling", List.of(scaling.mean(), scaling.sd()))
        .withNumbers("century", List.of((double) century))
        .withNumbers("sentinels", sentinels)
        .withNumbers("knee", knee == 0 ? List.of() : List.of(knee))
        .withNumbers("values", spread.values())
        .withNumbers("shares", spread.shares());
  }

  @Override
  public List<Feature> features() {
    Feature value =
        new Feature(Feature.Role.NUMBER, knee == 0 ? name : "log " + name, scaling, spread);
    return gapFlag
        ? List.of(value, Feature.of(Feature.Role.MARKER, name + " is empty"))
        : List.of(value);
  }

  @Override
  public int width() {
    return gapFlag ? 2 : 1;
  }

  @Override
  public BitSet encode(ColumnText cells, Output features, Listener listener) {
    BitSet gaps = new BitSet();
    double[] values = read(cells);
    for (int row = 0; row < values.length; row++) {
      if (!Double.isNaN(values[row])) {
        features.set(row, 0, feature(values[row]));
      } else {
        gaps.set(row);
        if (gapFlag) {
          features.set(row, 1, 1);
        }
      }
    }
    boolean unknown = !gapFlag && hasSpread();
    if (!gaps.isEmpty()) {
      listener.note(
          "Filled "
              + gaps.cardinality()
              + " empty cells in column '"
              + name
              + "'"
              + cells.first(gaps.nextSetBit(0))
              + " with "
              + (unknown
                  ? "the range of its training values, which widens their predictions."
                  : "the training mean."));
    }
    return unknown ? gaps : new BitSet();
  }

  /** Without a spread, it is taken to be even. */
  @Override
  public double[] typical(double share) {
    double[] features = new double[width()];
    features[0] =
        hasSpread() ? spread.values().get(spread.index(share)) : Math.sqrt(12) * (share - 0.5);
    return features;
  }

  @Override
  public IntFunction<Optional<String>> flags(ColumnText cells) {
    double[] values = read(cells);
    double low = Interval.bent(end(-4), knee);
    double high = Interval.bent(end(4), knee);
    double margin = MARGIN * (high - low);
    double least = Interval.unbent(low - margin, knee);
    double most = Interval.unbent(high + margin, knee);
    return row ->
        Double.isNaN(values[row])
            ? Optional.of("gap")
            : values[row] < least || values[row] > most ? Optional.of("outside") : Optional.empty();
  }

  @Override
  public Optional<Column> decode(Matrix features, double precision) {
    return Optional.of(
        column(
            IntStream.range(0, features.rows())
                .mapToDouble(
                    row -> {
                      double value = features.get(row, 0);
                      double edge =
                          limited
                              ? Math.max(spread.lowest(), Math.min(spread.highest(), value))
                              : value;
                      return gapFlag && features.get(row, 1) > 0.5
                          ? Double.NaN
                          : rounded(
                              edge
                                  + Math.copySign(Math.expm1(Math.abs(value - edge)), value - edge),
                              precision);
                    })
                .toArray()));
  }

  @Override
  public Column respelled(ColumnText cells) {
    return column(read(cells));
  }

  @Override
  public Optional<Range> range(Optional<String> bounds) {
    double[] ends =
        bounds.map(this::ends).orElse(new double[] {end(-Math.sqrt(3)), end(Math.sqrt(3))});
    int decimals =
        !hasSpread()
            ? Double.MAX_EXPONENT
            : spread.values().stream()
                .mapToInt(
                    value -> BigDecimal.valueOf(rounded(value, 1e-12)).stripTrailingZeros().scale())
                .max()
                .orElseThrow();
    return Optional.of(
        new Span(this, Interval.of(ends[0], ends[1], Math.pow(10, -Math.max(0, decimals)), knee)));
  }

  /**
   * NaN for a gap. A run of nines far outside the training values is one, though training had none.
   */
  double[] read(ColumnText cells) {
    double[] values = spelling.read(cells, century);
    if (century != 0 && spelling == Spelling.NUMBER) {
      double low = value(spread.lowest());
      double high = value(spread.highest());
      for (int row = 0; row < values.length; row++) {
        double value = values[row];
        if ((value < low || value > high)
            && (sentinels.contains(value)
                || (!limited && Sentinels.isGap(cells, value, low, high)))) {
          values[row] = Double.NaN;
        }
      }
    }
    return values;
  }

  /**
   * A column of this one's name with these numbers or days, spelled so that it can be read in only
   * one way.
   */
  Column column(double[] values) {
    return spelling == Spelling.NUMBER ? Column.of(name, values) : ColumnText.dates(name, values);
  }

  private double[] ends(String bounds) {
    String[] ends = bounds.split(":", -1);
    double[] values =
        read(
            new ColumnText(
                new Table(List.of(Column.of(name, ends)), row -> "--bounds", Options.DEFAULTS),
                name));
    if (ends.length > 2 || !(values[0] <= values[ends.length - 1])) {
      throw new InputException(
          "--bounds gives '%s' the range %s; write LOW:HIGH, with the lower value first.",
          name, bounds);
    }
    return new double[] {values[0], values[ends.length - 1]};
  }

  /**
   * The lowest or highest training value in the column's own units; without a spread, so many
   * standard deviations from the mean.
   */
  private double end(double deviations) {
    return hasSpread()
        ? rounded(deviations < 0 ? spread.lowest() : spread.highest(), 1e-12)
        : value(deviations);
  }

  /** A feature in the column's units, without the digits that scaling has made up. */
  private double rounded(double feature, double precision) {
    double least =
        Math.max(
            precision * scaling.sd() * Math.max(1, Math.abs(feature)),
            1e-14 * Math.abs(scaling.mean()));
    least *= knee == 0 ? 1 : Math.hypot(knee, value(feature));
    return BigDecimal.valueOf(value(feature))
        .setScale(-(int) Math.ceil(Math.log10(least)), RoundingMode.HALF_EVEN)
        .doubleValue();
  }

  private boolean hasSpread() {
    return !spread.shares().isEmpty();
  }

  private double feature(double value) {
    double scaled =
        Math.max(-FARTHEST, Math.min(FARTHEST, scaling.encode(Interval.bent(value, knee))));
    if (!limited) {
      return scaled;
    }
    double edge = Math.max(spread.lowest(), Math.min(spread.highest(), scaled));
    return edge + Math.copySign(StrictMath.log1p(Math.abs(scaled - edge)), scaled - edge);
  }

  private double value(double feature) {
    return Interval.unbent(scaling.decode(feature), knee);
  }
}
