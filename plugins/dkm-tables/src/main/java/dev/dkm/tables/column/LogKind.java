package dev.dkm.tables.column;

import dev.dkm.api.Option;
import dev.dkm.api.OptionTopic;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Spread;
import dev.dkm.api.data.WildValues;
import dev.dkm.api.spi.input.ColumnKind;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.input.SavedState;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Numbers that span orders of magnitude, such as a dose or a learning rate. Models see their
 * logarithms.
 */
final class LogKind implements ColumnKind {
  static final Option<List<String>> OPTION =
      Option.text(
              "logarithmic",
              "A,B",
              "Columns of numbers to model and search by their logarithms. Default: those that span"
                  + " orders of magnitude.")
          .list()
          .about(OptionTopic.COLUMNS);

  /**
   * How many times the smallest the largest must be, stray values apart. Ten draws across two
   * orders come to about this.
   */
  private static final double SPAN = 30;

  /** How much more evenly the logarithms must fill their range, in nats. */
  private static final double EVENER = 0.25;

  /** How many times the lower quartile the largest must be. */
  private static final double LOW_QUARTILE = 16;

  private static final int BINS = 12;
  private final NumberKind plain = new NumberKind();

  /**
   * Below the smallest value, so that all lie where the scale is logarithmic; 0 if there is none.
   */
  static double knee(double[] values) {
    return Arrays.stream(values).map(Math::abs).filter(value -> value > 0).min().orElse(0) / 4;
  }

  @Override
  public int suitability(ColumnText cells) {
    int usual = plain.suitability(cells);
    if (usual == 0) {
      return 0;
    }
    double[] values =
        WildValues.of(IntStream.range(0, cells.size()).mapToDouble(cells::number).toArray()).tame();
    double[] positive = Arrays.stream(values).filter(value -> value > 0).toArray();
    if (positive.length < 3 || values[0] < 0 || 2 * positive.length < values.length) {
      return 0;
    }
    List<Double> quantiles = Spread.of(positive).values();
    // A campaign that ends near a bound of 0 leaves small values too, but its first design stays in
    // the top order.
    boolean fromZero = values[0] == 0;
    int strays = quantiles.size() / (fromZero ? 8 : 17) > 0 ? 1 : 0;
    boolean spans =
        quantiles.size() > 2
            && quantiles.get(quantiles.size() - 1 - strays)
                >= (fromZero ? SPAN * SPAN : SPAN) * quantiles.get(strays)
            && (!fromZero
                || 3
                        * Arrays.stream(positive)
                            .filter(value -> 10 * value > values[values.length - 1])
                            .count()
                    <= positive.length + 1);
    // The parts of a mixture are often small too, but few are that small.
    return spans
            && LOW_QUARTILE * quantiles.get(quantiles.size() / 4) <= values[values.length - 1]
            && entropy(Arrays.stream(positive).map(StrictMath::log).toArray())
                > entropy(positive) + EVENER
        ? usual + 1
        : 0;
  }

  @Override
  public Optional<Option<List<String>>> option() {
    return Optional.of(OPTION);
  }

  /** A written kernel and a time series say what they make of a column in its own units. */
  @Override
  public Verdict fit(ColumnText cells, Request request) {
    return plain.fit(
        cells,
        request,
        !request.onKernel() && (request.asked() || !request.options().hasAny(Option.TIME_COLUMN)));
  }

  @Override
  public InputColumn restore(String name, SavedState state) {
    return plain.restore(name, state);
  }

  /**
   * A bin counts as the root of its rows, so that a campaign's crowding around its best setting
   * changes little.
   */
  private static double entropy(double[] sorted) {
    double[] bins = new double[BINS];
    double range = sorted[sorted.length - 1] - sorted[0];
    Arrays.stream(sorted)
        .forEach(value -> bins[Math.min(BINS - 1, (int) (BINS * (value - sorted[0]) / range))]++);
    double total = Arrays.stream(bins).map(Math::sqrt).sum();
    return Arrays.stream(bins)
        .filter(count -> count > 0)
        .map(count -> Math.sqrt(count) / total)
        .map(share -> -share * Math.log(share))
        .sum();
  }
}
