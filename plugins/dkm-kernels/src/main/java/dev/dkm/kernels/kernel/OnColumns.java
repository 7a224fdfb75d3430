package dev.dkm.kernels.kernel;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Gram;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Sums;
import dev.dkm.api.spi.ColumnKernel;
import dev.dkm.api.spi.Columns;
import dev.dkm.api.spi.Given;
import dev.dkm.api.spi.Kernel;
import dev.dkm.api.spi.Parameters;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Stacks;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/**
 * A kernel of Gram entries, on chosen columns. One of distances, or with a length scale, gets a
 * length scale for each column.
 */
record OnColumns(Kernel kernel) implements ColumnKernel {
  private static final String LENGTH_SCALE = "lengthScale";

  @Override
  public Expr evaluate(Columns columns, Parameters parameters) {
    Stacks.checkDimensions(kernel, columns.count());
    AtomicBoolean scaled = new AtomicBoolean();
    Parameters inner =
        new Prescaled(
            parameters,
            () -> {
              scaled.set(true);
              columns.lengthScales(LENGTH_SCALE);
            });
    // Moving both points adds the same to all three entries.
    Expr moved = Expr.of(Matrix.of(new double[] {0, 2}));
    Expr probe =
        kernel
            .evaluate(new Gram(moved.plus(0.8), moved.plus(1), moved.plus(0.7)), inner)
            .broadcastTo(moved.shape());
    boolean stationary =
        columns
            .context()
            .holds(
                "stationary",
                () -> Expr.of(1e-12).greaterThan(Sums.total(probe.times(moved.minus(1))).abs()));
    Expr centre = stationary ? columns.centre() : Expr.of(0);
    Expr scales = stationary || scaled.get() ? columns.lengthScales(LENGTH_SCALE) : Expr.of(1);
    return kernel.evaluate(columns.gram(x -> x.minus(centre).div(scales)), inner);
  }

  /** For a kernel that is given its columns already scaled, so that its own length scale is 1. */
  private record Prescaled(Parameters others, Runnable asked) implements Parameters {
    @Override
    public Expr positive(String name, double initial) {
      if (!name.equals(LENGTH_SCALE)) {
        return others.positive(name, initial);
      }
      asked.run();
      return Expr.of(1);
    }

    @Override
    public Expr real(String name, double initial) {
      return others.real(name, initial);
    }

    @Override
    public Expr bounded(String name, double initial, double low, double high) {
      return others.bounded(name, initial, low, high);
    }

    @Override
    public Expr positives(String name, double... initial) {
      return others.positives(name, initial);
    }

    @Override
    public Expr reals(String name, double... initial) {
      return others.reals(name, initial);
    }

    @Override
    public Expr matrix(String name, RateGroup group, Function<RandomGenerator, Matrix> initial) {
      return others.matrix(name, group, initial);
    }

    @Override
    public Parameters scope(String name) {
      return others.scope(name);
    }

    @Override
    public Expr given(Map<String, Given> givens, Supplier<Expr> formula) {
      return others.given(givens, formula);
    }
  }
}
