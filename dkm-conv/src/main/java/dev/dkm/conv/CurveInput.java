package dev.dkm.conv;

import dev.dkm.api.InputException;
import dev.dkm.api.data.Scaling;
import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.math.Windows;
import dev.dkm.api.spi.InputLayer;
import dev.dkm.api.spi.LayerContext;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Settings;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.input.InputColumn;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Inner products of learned patches with whitened windows along some curves, as an image of one
 * line. A window has a stretch of every curve, where it lies, and a table's other columns.
 */
final class CurveInput implements InputLayer {
  static final String ID = "curve-input";
  private static final int MOST_AXES = 24;

  /** The cosines that tell a window's position. */
  private static final int WAVES = 3;

  /**
   * Added to each eigenvalue. It is small, since a smooth curve's slopes and bends are, and say the
   * most.
   */
  private static final double RIDGE = 2e-4;

  /** With none, all inputs are one. */
  private final List<Curve> named;

  private final int positions;
  private final int inducing;

  CurveInput(Settings settings) {
    named =
        Optional.of(settings.text("curves", ""))
            .filter(text -> !text.isEmpty())
            .map(Curve::parse)
            .orElse(List.of());
    positions = settings.integer("positions", 32, 1, 4096);
    inducing = settings.integer("inducing", 32, 1, 4096);
  }

  @Override
  public Blocks apply(Expr features, LayerContext context) {
    Expr row = Matrices.reshape(features, Shape.row(features.shape().size()));
    List<InputColumn> columns = context.schema().columns();
    int[] starts =
        columns.isEmpty()
            ? IntStream.rangeClosed(0, row.columns()).toArray()
            : Curve.starts(columns);
    List<Curve> curves = named.isEmpty() ? List.of(new Curve(0, starts.length - 1, 1)) : named;
    if (curves.stream()
        .anyMatch(
            curve -> curve.first() + (curve.count() - 1L) * curve.step() >= starts.length - 1)) {
      throw new InputException(
          "The curves run past the %d inputs; shorten them.", starts.length - 1);
    }
    List<Integer> taken =
        IntStream.range(0, positions)
            .flatMap(p -> curves.stream().flatMapToInt(curve -> window(curve, p)))
            .mapToObj(place -> starts[place])
            .toList();
    Set<Integer> inCurves = Set.copyOf(taken);
    List<Integer> others =
        IntStream.range(0, row.columns()).boxed().filter(j -> !inCurves.contains(j)).toList();
    Expr axes = whitened(line(unscaled(Matrices.columns(row, taken), taken, columns)), context);
    Expr waves =
        line(
            Expr.of(
                    Matrix.of(
                        1,
                        positions * WAVES,
                        (i, j) ->
                            StrictMath.cos(
                                Math.PI
                                    * (j % WAVES + 1)
                                    * (Math.floorDiv(j, WAVES) + 0.5)
                                    / positions)))
                .broadcastTo(Shape.row(positions * WAVES)));
    Blocks sum =
        blocks(axes, "patches", context)
            .times(Expr.of(2))
            .plus(blocks(waves, "places", context).times(context.positive("place", 0.03)));
    if (!others.isEmpty()) {
      sum =
          sum.plus(
              blocks(Windows.spread(Matrices.columns(row, others), 1, positions), "others", context)
                  .times(context.positive("other", 0.3)));
    }
    // Without the constant, a kernel of directions would lose each window's size.
    return new Blocks(sum.ii(), sum.ti(), sum.t().plus(context.positive("floor", 1)));
  }

  /** It overlaps each neighbour by half, and moves inwards at the ends. */
  private IntStream window(Curve curve, int position) {
    int width = Math.min(curve.count(), 2 * ((curve.count() - 1) / positions + 1) + 1);
    int from = (int) ((long) (curve.count() - width) * position / Math.max(1, positions - 1));
    return IntStream.range(from, from + width).map(curve::place);
  }

  private Expr line(Expr row) {
    return Matrices.reshape(row, Shape.image(1, positions, row.columns() / positions));
  }

  private static Expr whitened(Expr windows, LayerContext context) {
    Expr scaled = PatchInput.standardised(windows, context);
    return Matrices.product(
        scaled,
        Matrices.transpose(
            WhitenedPatches.whitener(
                scaled, Math.min(MOST_AXES, scaled.columns()), RIDGE, context)));
  }

  private Blocks blocks(Expr values, String name, LayerContext context) {
    return Blocks.of(
        values,
        context.matrix(
            name,
            RateGroup.MIXING,
            random -> Matrix.of(inducing, values.columns(), (i, j) -> random.nextGaussian())));
  }

  /**
   * Back in the curves' own units, in which a change of gain keeps each window's direction. Columns
   * on unlike scales stay standardised.
   */
  private static Expr unscaled(Expr values, List<Integer> taken, List<InputColumn> columns) {
    List<Feature> all = columns.stream().flatMap(column -> column.features().stream()).toList();
    Set<String> names = columns.stream().map(InputColumn::name).collect(Collectors.toSet());
    if (all.isEmpty() || !taken.stream().map(j -> all.get(j).label()).allMatch(names::contains)) {
      return values;
    }
    List<Scaling> scalings = taken.stream().map(j -> all.get(j).scaling()).toList();
    double unit = scalings.stream().mapToDouble(Scaling::sd).min().orElseThrow();
    return values
        .times(Expr.of(Matrix.of(1, taken.size(), (i, j) -> scalings.get(j).sd() / unit)))
        .plus(Expr.of(Matrix.of(1, taken.size(), (i, j) -> scalings.get(j).mean() / unit)));
  }
}
