package dev.dkm.tables.fullrank;

import dev.dkm.api.data.Spread;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Sums;
import dev.dkm.api.spi.LayerContext;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.input.InputColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Learned monotone maps of a table's columns. Each number is cut into ramps between its quantiles,
 * and the ramps' weighted sum is its warp: at first about its rank, and flat beyond the data. An
 * indicator is one ramp. Every method takes data or shared rows.
 */
final class Warp {
  /** The strength of the prior that keeps the weights near their start. */
  private static final double PRIOR = 5;

  /** Keeps a column that is nearly constant from being blown up. */
  private static final double LEAST_SD = 0.3;

  /**
   * How many times as wide as its neighbour an outer ramp may be, so that a long tail does not
   * flatten it.
   */
  private static final double WIDEST_END = 3;

  /** Stands for a feature of which only the scaling is known. */
  private static final Spread STANDARD =
      new Spread(List.of(-3.0, -1.0, 0.0, 1.0, 3.0), List.of(0.02, 0.29, 0.38, 0.29, 0.02));

  private final LayerContext scope;
  private final List<Warped> features = new ArrayList<>();
  private final List<Ramp> ramps = new ArrayList<>();
  private final Map<String, Expr> learned = new HashMap<>();
  private final Set<Integer> passed = new HashSet<>();
  private final List<Integer> numbers = new ArrayList<>();
  private final Expr shape;
  private int groups;

  /**
   * @param group the features of one category column share their scales
   * @param first with {@code last}, its outer knots, which a long tail's {@code low} or {@code
   *     high} lies beyond
   * @param summed the standard deviation of its ramps' sum
   * @param apart the root of their total variance
   */
  private record Warped(
      int group,
      double low,
      double high,
      double first,
      double last,
      double summed,
      double apart,
      double centre) {}

  /**
   * Rises by 1 between two knots.
   *
   * @param median the value to take off, so that most rows are 0
   * @param freedom how far its learned weight may stray. A category's levels share it out, or a
   *     table of many categories would overfit
   */
  private record Ramp(int feature, double from, double to, double median, double freedom) {}

  /** Without {@code summaries}, those features are passed over. */
  Warp(int width, LayerContext scope, boolean summaries) {
    this.scope = scope;
    List<List<Feature>> columns =
        scope.schema().columns().stream().map(InputColumn::features).toList();
    long count =
        columns.isEmpty()
            ? width
            : columns.stream()
                .flatMap(List::stream)
                .filter(feature -> feature.role() == Feature.Role.NUMBER)
                .count();
    int pieces = count <= 2 ? 32 : count <= 4 ? 16 : count <= 128 ? 8 : 4;
    for (List<Feature> column : columns) {
      int indicators = 0;
      for (Feature feature : column) {
        if (feature.role() == Feature.Role.SUMMARY && !summaries) {
          passed.add(features.size() + indicators + passed.size());
        } else if (feature.role() == Feature.Role.NUMBER
            || feature.role() == Feature.Role.SUMMARY) {
          addIndicators(indicators);
          indicators = 0;
          addNumber(
              feature.spread().values().size() > 1 ? feature.spread() : STANDARD,
              feature.role() == Feature.Role.NUMBER ? pieces : 2);
        } else {
          indicators++;
        }
      }
      addIndicators(indicators);
    }
    while (features.size() + passed.size() < width) {
      addNumber(STANDARD, pieces);
    }
    shape = logShape("shape").times(0.5);
  }

  /** The number of columns, with each marker of gaps counted as one. */
  int groups() {
    return groups;
  }

  /** The places of the features that are no indicators. */
  List<Integer> numbers() {
    return numbers;
  }

  /** A logarithm for each feature, which starts at 0. */
  Expr logScales(String name) {
    return Matrices.columns(
        learned(name, groups, 0.5), features.stream().map(Warped::group).toList());
  }

  /** Each feature's warp, with a standard deviation of about 1. */
  Expr summed(Expr x) {
    Expr weights = shape.exp().times(perRamp(ramp -> 1 / features.get(ramp.feature).summed));
    return Matrices.sumColumns(steps(x).times(weights), owners(), features.size());
  }

  /**
   * The ramps themselves, scaled by their features' factors. Their squared distance is nearly an L1
   * distance.
   */
  Expr apart(Expr x, Expr factors, Expr ownShape) {
    return steps(x)
        .times(
            Matrices.columns(factors, owners())
                .times(shape.plus(ownShape).exp())
                .times(perRamp(ramp -> 1 / features.get(ramp.feature).apart)));
  }

  /** A logarithm for each ramp, which starts at 0. */
  Expr logShape(String name) {
    return learned(name, ramps.size(), 1).times(perRamp(Ramp::freedom));
  }

  /**
   * The warp, mixed with each number's own scale. That too is flat past the outer knots, or a long
   * tail's few rows would tip a whole prediction.
   */
  Expr mixed(Expr x) {
    Expr linear =
        kept(x)
            .max(perFeature(Warped::first))
            .min(perFeature(Warped::last))
            .minus(perFeature(Warped::centre));
    Expr share =
        logScales("straightColumns")
            .plus(scope.real("straight", 0))
            .negate()
            .exp()
            .plus(1)
            .reciprocal();
    return linear.times(share).plus(summed(x).times(share.negate().plus(1)));
  }

  /**
   * A variance for each row that grows with the scaled distance beyond the data, which the warp
   * hides.
   */
  Expr beyond(Expr x, Expr factors) {
    Expr own = kept(x);
    Expr excess =
        own.minus(perFeature(Warped::high)).max(perFeature(Warped::low).minus(own)).max(0);
    return Sums.squaresPerRow(excess.times(factors)).plus(1).sqrt().minus(1);
  }

  private Expr kept(Expr x) {
    return Matrices.columns(
        x, IntStream.range(0, x.columns()).filter(j -> !passed.contains(j)).boxed().toList());
  }

  private Expr steps(Expr x) {
    return Matrices.columns(kept(x), owners())
        .minus(perRamp(Ramp::from))
        .times(perRamp(ramp -> 1 / (ramp.to - ramp.from)))
        .clamp(0, 1)
        .minus(perRamp(Ramp::median));
  }

  private Expr learned(String name, int count, double strength) {
    return learned.computeIfAbsent(
        name,
        key -> {
          Expr values =
              scope.matrix(name, RateGroup.HYPER, random -> Matrix.filled(1, count, 0)).times(0.5);
          scope.penalise(Sums.total(values.square()).times(PRIOR * strength / 2));
          return values;
        });
  }

  private void addIndicators(int count) {
    for (int i = 0; i < count; i++) {
      ramps.add(new Ramp(features.size(), 0, 1, 0, 1.0 / Math.max(1, count - 1)));
      features.add(new Warped(groups, 0, 1, 0, 1, 1, 1, 0));
    }
    groups += count > 0 ? 1 : 0;
  }

  private void addNumber(Spread spread, int pieces) {
    numbers.add(features.size());
    List<Double> values = new ArrayList<>(spread.values());
    int last = values.size() - 1;
    if (last > Spread.MOST_VALUES / 2) {
      values.set(
          0, Math.max(values.get(0), values.get(1) - WIDEST_END * (values.get(2) - values.get(1))));
      values.set(
          last,
          Math.min(
              values.get(last),
              values.get(last - 1) + WIDEST_END * (values.get(last - 1) - values.get(last - 2))));
    }
    double[] knots =
        IntStream.rangeClosed(0, pieces)
            .mapToDouble(k -> values.get(Math.round((float) k * last / pieces)))
            .distinct()
            .toArray();
    double median = spread.values().get(spread.index(0.5));
    List<DoubleUnaryOperator> rises = new ArrayList<>();
    for (int k = 1; k < knots.length; k++) {
      double from = knots[k - 1];
      double to = knots[k];
      DoubleUnaryOperator rise = value -> Math.max(0, Math.min(1, (value - from) / (to - from)));
      rises.add(rise);
      ramps.add(new Ramp(features.size(), from, to, rise.applyAsDouble(median), 1));
    }
    double summed =
        variance(
            spread,
            value -> {
              double sum = 0;
              for (DoubleUnaryOperator rise : rises) {
                sum += rise.applyAsDouble(value);
              }
              return sum;
            });
    double apart = rises.stream().mapToDouble(rise -> variance(spread, rise)).sum();
    features.add(
        new Warped(
            groups++,
            spread.lowest(),
            spread.highest(),
            knots[0],
            knots[knots.length - 1],
            Math.max(LEAST_SD, Math.sqrt(summed)),
            Math.max(LEAST_SD, Math.sqrt(apart)),
            median));
  }

  private static double variance(Spread spread, DoubleUnaryOperator f) {
    double mean = spread.mean(f);
    return spread.mean(f.andThen(value -> (value - mean) * (value - mean)));
  }

  private List<Integer> owners() {
    return ramps.stream().map(Ramp::feature).toList();
  }

  private Expr perRamp(ToDoubleFunction<Ramp> value) {
    return Expr.of(Matrix.of(ramps.stream().mapToDouble(value).toArray()));
  }

  private Expr perFeature(ToDoubleFunction<Warped> value) {
    return Expr.of(Matrix.of(features.stream().mapToDouble(value).toArray()));
  }
}
