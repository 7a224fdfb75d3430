package dev.dkm.graph;

import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.SparseMatrix;
import dev.dkm.api.math.Sums;
import dev.dkm.api.spi.LayerContext;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Settings;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * {@code G' = s G + (1 - s) A G A'} for a Gram matrix {@code G = U U' + diag(remainder)} and {@link
 * Averages#smooth}, with a learned share s. Links with a direction add a term for each. The
 * inducing points are fixed nodes, which a finished model keeps as vectors, so that it can predict
 * on any graph.
 *
 * @param own where s starts
 * @param centre whether each term has its mean over the nodes taken off, and a mean diagonal of 1
 */
record Mixing(int inducing, double own, boolean centre, boolean directed) {
  /** Keeps a term that is the same at all nodes at 0. */
  private static final double LEAST_SPREAD = 1e-6;

  static Mixing of(Settings settings) {
    return new Mixing(
        settings.integer("inducing", 32, 1, 4096),
        settings.number("own", 0.5, 1e-3, 1 - 1e-3),
        settings.flag("centre", true),
        settings.flag("directed", settings.option(GraphPlugin.DIRECTED).orElse(false)));
  }

  /** From U and any remainder, as shared matrices with a row for each node. */
  Blocks blocks(Expr root, Optional<Expr> remainder, LayerContext context) {
    Averages averages = Averages.of(context.graph().links());
    List<SparseMatrix> sides = Averages.sides(averages.smooth, directed);
    SparseMatrix chosen = chosen(root.shape().height(), context);
    Expr share = context.bounded("own", own, 0, 1);
    Blocks sum = term(root, remainder, chosen, share, context.scope("self"));
    for (int k = 0; k < sides.size(); k++) {
      int side = k;
      Expr part = share.negate().plus(1);
      if (directed) {
        Expr out = context.bounded("out", 0.5, 0, 1);
        part = part.times(side == 0 ? out : out.negate().plus(1));
      }
      sum =
          sum.plus(
              term(
                  Matrices.product(sides.get(side), root),
                  remainder.map(
                      rest ->
                          Matrices.product(
                              Averages.sides(averages.squared(), directed).get(side), rest)),
                  chosen,
                  part,
                  context.scope(side == 0 ? "linked" : "linking")));
    }
    return sum;
  }

  private Blocks term(
      Expr root, Optional<Expr> remainder, SparseMatrix chosen, Expr share, LayerContext context) {
    Expr points = kept("points", Matrices.product(chosen, root), context);
    Expr rows = context.scatter(root);
    Expr weight = share;
    if (centre) {
      Expr mean = Sums.columnMeans(root);
      Expr spread =
          Sums.total(Sums.columnMeans(root.square()).minus(mean.square()))
              .plus(remainder.map(Sums::columnMeans).orElse(Expr.of(0)));
      weight = share.div(kept("spread", spread, context).plus(LEAST_SPREAD));
      mean = kept("mean", mean, context);
      points = points.minus(mean);
      rows = rows.minus(mean);
    }

    Expr across = Matrices.transpose(points.times(weight));
    Expr t = Sums.squaresPerRow(rows);
    return new Blocks(
        Matrices.product(points, across),
        Matrices.product(rows, across),
        remainder.map(context::scatter).map(t::plus).orElse(t).times(weight));
  }

  /** The weight only remembers a random choice, and has no gradient. */
  private SparseMatrix chosen(int nodes, LayerContext context) {
    Matrix places =
        context.value(
            context.matrix(
                "nodes",
                RateGroup.INDUCING,
                random -> {
                  int[] order = KeyedRandom.of(random.nextLong(), "nodes").permutation(nodes);
                  return Matrix.of(1, inducing, (i, j) -> order[j % nodes]);
                }));
    return SparseMatrix.picking(
        nodes,
        Arrays.stream(places.toArray())
            .mapToInt(place -> Math.floorMod(Math.round(place), nodes))
            .toArray());
  }

  private static Expr kept(String name, Expr value, LayerContext context) {
    return context.frozen(name, value, value);
  }
}
