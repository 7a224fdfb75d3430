package dev.dkm.testkit;

import dev.dkm.network.probe.RigLikelihood;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/**
 * A scalar likelihood's distribution at one latent value, summed up from its density. Where the
 * distribution function jumps, the density is a point mass.
 */
final class Distribution {
  private static final int CELLS = 20_000;

  /** A smaller jump is within the tolerance of the sums. */
  private static final double LEAST_MASS = 1e-5;

  private final List<Cell> cells = new ArrayList<>();

  /** The probability at a value, or in a cell that ends at {@code end}. */
  record Cell(double y, double end, double mass) {}

  Distribution(RigLikelihood likelihood, double f) {
    DoubleUnaryOperator density = y -> Math.exp(likelihood.logDensity(y, f));
    DoubleUnaryOperator cdf = likelihood.given(f).cdf();
    switch (likelihood.support()) {
      case BINARY -> count(2, density);
      case ORDERED -> count(LikelihoodChecks.CLASSES, density);
      case COUNTS -> count(CELLS, density);
      case POSITIVE -> integrate(u -> Math.exp(80 * u - 50), density, cdf);
      case UNIT -> integrate(u -> 1 / (1 + Math.exp(35 - 70 * u)), density, cdf);
      case REAL, UNSCALED ->
          integrate(u -> f + Math.tan(Math.PI * (u - 0.5) * (1 - 1e-5)), density, cdf);
    }
  }

  /** In rising order. */
  List<Cell> cells() {
    return cells;
  }

  double expectation(DoubleUnaryOperator g) {
    return cells.stream().mapToDouble(cell -> cell.mass * g.applyAsDouble(cell.y)).sum();
  }

  private void count(int values, DoubleUnaryOperator density) {
    IntStream.range(0, values).forEach(y -> cells.add(new Cell(y, y, density.applyAsDouble(y))));
  }

  /** The midpoint rule, where {@code place} maps 0 to 1 onto the values. */
  private void integrate(
      DoubleUnaryOperator place, DoubleUnaryOperator density, DoubleUnaryOperator cdf) {
    for (int i = 0; i < CELLS; i++) {
      double from = place.applyAsDouble((double) i / CELLS);
      double middle = place.applyAsDouble((i + 0.5) / CELLS);
      double to = place.applyAsDouble((i + 1.0) / CELLS);
      double below = cdf.applyAsDouble(from);
      double above = cdf.applyAsDouble(to);
      OptionalDouble jump =
          above - below > LEAST_MASS ? jump(cdf, from, to) : OptionalDouble.empty();
      // Past a limit, a density may go on giving the limit's mass.
      boolean outside = above == 0 || below == 1;
      cells.add(
          jump.isPresent()
              ? new Cell(jump.getAsDouble(), to, density.applyAsDouble(jump.getAsDouble()))
              : new Cell(middle, to, outside ? 0 : density.applyAsDouble(middle) * (to - from)));
    }
  }

  /** Follows the larger half of a rise, which only a jump keeps up. */
  private static OptionalDouble jump(DoubleUnaryOperator cdf, double from, double to) {
    double low = from;
    double high = to;
    for (double middle = (low + high) / 2;
        middle > low && middle < high;
        middle = (low + high) / 2) {
      double left = cdf.applyAsDouble(middle) - cdf.applyAsDouble(low);
      double right = cdf.applyAsDouble(high) - cdf.applyAsDouble(middle);
      if (!(Math.max(left, right) > LEAST_MASS)) {
        return OptionalDouble.empty();
      }
      low = left > right ? low : middle;
      high = left > right ? middle : high;
    }
    return OptionalDouble.of(high);
  }
}
