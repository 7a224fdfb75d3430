package dev.dkm.graph;

import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Whitened;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.LayerContext;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Settings;
import java.util.Optional;

/** A Gram layer, whose root is then mixed over the links. */
final class GraphLayer implements Layer {
  static final String ID = "graph";
  private final Mixing mixing;
  private final double nu;
  private final boolean remainder;

  GraphLayer(Settings settings) {
    mixing = Mixing.of(settings);
    nu = settings.number("nu", 1, 0, Double.POSITIVE_INFINITY);
    remainder = settings.flag("remainder", true);
  }

  @Override
  public boolean mixesRows() {
    return true;
  }

  @Override
  public Blocks apply(Blocks input, LayerContext context) {
    Whitened whitened = input.whiten();
    Expr root = whitened.z();
    if (Double.isFinite(nu) && context.learnsGrams()) {
      Expr w = context.root("root", RateGroup.GRAM, root.columns());
      context.penalise(Whitened.divergence(w).times(nu));
      context.expose(whitened.withGram(w));
      root = Matrices.product(root, w);
    } else {
      context.expose(input);
    }
    int nodes = context.graph().links().rows();
    return mixing.blocks(
        context.gather(root, nodes),
        remainder ? Optional.of(context.gather(whitened.residual(), nodes)) : Optional.empty(),
        context);
  }
}
