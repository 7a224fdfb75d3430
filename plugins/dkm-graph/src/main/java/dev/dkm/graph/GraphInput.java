package dev.dkm.graph;

import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Sums;
import dev.dkm.api.spi.InputLayer;
import dev.dkm.api.spi.LayerContext;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Settings;
import dev.dkm.api.spi.learner.Graph;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The inner products of {@link NodeFeatures} and degrees, with a learned scale for each, mixed over
 * the links.
 */
final class GraphInput implements InputLayer {
  static final String ID = "graph-input";

  /** A degree counts for about as much as one column in ten. */
  private static final double DEGREE = 0.3;

  private final Mixing mixing;

  /**
   * Whether the features are first smoothed over two and four links, and then count by their
   * direction alone.
   */
  private final boolean smoothed;

  GraphInput(Settings settings) {
    mixing = Mixing.of(settings);
    smoothed = settings.flag("smoothed", false);
  }

  @Override
  public boolean mixesRows() {
    return true;
  }

  @Override
  public Blocks apply(Expr features, LayerContext context) {
    Graph graph = context.graph();
    NodeFeatures all = NodeFeatures.of(graph);
    Matrix x =
        all.under(
            context.value(context.initial("basis", 0, () -> Expr.of(all.basis(context::value)))),
            Integer.MAX_VALUE,
            context::value);
    if (smoothed) {
      Averages averages = Averages.of(graph.links());
      Expr near = averages.twice(Expr.of(x));
      Expr both = near.plus(averages.twice(near).times(1.5));
      x = context.value(both.div(Sums.squaresPerRow(both).plus(1e-9).sqrt()));
    }
    int own = x.columns();
    int plain = all.plainCount();
    Matrix root = NodeFeatures.beside(x, NodeFeatures.degrees(graph, mixing.directed()));
    // The components share one scale, since labels are too few to choose among them.
    Expr scales =
        context.matrix(
            "scale",
            RateGroup.HYPER,
            random ->
                Matrix.of(
                    1,
                    plain + 1 + root.columns() - own,
                    (i, j) -> j <= plain ? 0 : Math.log(DEGREE)));
    List<Integer> places =
        IntStream.range(0, root.columns())
            .mapToObj(j -> j < own ? Math.min(j, plain) : plain + 1 + j - own)
            .toList();
    return mixing.blocks(
        Expr.of(root).times(Matrices.columns(scales, places).exp()), Optional.empty(), context);
  }
}
