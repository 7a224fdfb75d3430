package dev.dkm.inducing;

import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.ColumnKernel;
import dev.dkm.api.spi.InducingSelector;
import dev.dkm.api.spi.InputLayer;
import dev.dkm.api.spi.LayerContext;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Settings;
import dev.dkm.api.spi.Stacks;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** Inner products with learned inducing inputs, which start at distinct training rows. */
final class DenseInput implements InputLayer {
  private static final int CANDIDATES = 10_000;

  private final int count;
  private final InducingSelector selector;
  private final List<ColumnKernel> kernel;

  DenseInput(Settings settings) {
    count = settings.integer("inducing", 100, 1, 40_000);
    selector = settings.extension("selector", InducingSelector.class, "kmeans");
    kernel = settings.extensions("kernel", ColumnKernel.class);
  }

  @Override
  public Blocks apply(Expr features, LayerContext context) {
    return Stacks.input(
        kernel,
        features,
        context.matrix("inducing", RateGroup.INDUCING, random -> select(context, random)),
        context);
  }

  private Matrix select(LayerContext context, RandomGenerator random) {
    Matrix sample = context.sample(Math.max(CANDIDATES, 4 * count));
    Matrix distinct =
        Matrix.of(
            IntStream.range(0, sample.rows())
                .mapToObj(i -> Matrix.of(sample.row(i)))
                .distinct()
                .map(Matrix::toArray)
                .toArray(double[][]::new));
    if (distinct.rows() > count) {
      return selector.select(distinct, count, random);
    }
    if (distinct.rows() < Math.min(count, sample.rows())) {
      context.note(
          "The data has few distinct rows, so there are "
              + distinct.rows()
              + " inducing points instead of "
              + count
              + ".");
    }
    return distinct;
  }
}
