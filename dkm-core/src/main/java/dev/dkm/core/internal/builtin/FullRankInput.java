package dev.dkm.core.internal.builtin;

import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Gram;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Sums;
import dev.dkm.api.spi.InputLayer;
import dev.dkm.api.spi.LayerContext;
import dev.dkm.api.spi.Settings;
import dev.dkm.core.internal.network.LayerScope;
import dev.dkm.core.internal.solve.Solver;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A kernel between rows, with every training row as an inducing input. It is a sum of a rough, a
 * smooth, a forest-like, an additive and a linear term on the columns' warps; docs/mathematics.md
 * gives them.
 *
 * @param batch the most rows in a training step
 * @param additive multiplies the additive term once the kernel has been learned
 */
record FullRankInput(int batch, double additive) implements InputLayer {
  /** Rounds off the rough term's peak, where its derivative would be infinite. */
  private static final double PEAK = 1e-4;

  /** Keeps a noiseless fit well posed. */
  private static final double NUGGET = 1e-7;

  /** How freely a term's scales leave those that all terms share. */
  private static final double OWN_SCALES = 0.7;

  static FullRankInput of(Settings settings) {
    // The solver reads this one.
    settings.integer(Solver.ROWS, Solver.MOST_ROWS, 2, Integer.MAX_VALUE);
    return new FullRankInput(
        settings.integer("batch", 256, 2, 4096), settings.number("additive", 1, 0, 1e6));
  }

  /** A function of the inner products of some features of the rows. */
  private record Term(UnaryOperator<Expr> features, Function<Gram, Expr> kernel) {}

  @Override
  public Blocks apply(Expr features, LayerContext context) {
    LayerScope scope = (LayerScope) context;
    Warp warp = new Warp(features.columns(), scope.scope("warp"));
    Expr common = warp.logScales("scale");
    Function<String, Expr> scales =
        name ->
            common
                .plus(warp.logScales(name).times(OWN_SCALES))
                .plus(context.real(name + "Rate", 0).times(0.5))
                .exp()
                .div(Math.sqrt(warp.groups()));
    Expr rough = scales.apply("rough");
    Expr smooth = scales.apply("smooth");
    Expr forest = scales.apply("forest");
    Expr shape = warp.logShape("steps").times(0.3);
    BiFunction<String, Double, Expr> weight =
        (name, start) -> context.positive(name, Math.exp(start));
    List<Term> terms =
        List.of(
            new Term(
                x -> warp.summed(x).times(rough),
                gram -> peak(gram).times(weight.apply("rough", -1.2))),
            new Term(
                x -> warp.mixed(x).times(smooth),
                gram ->
                    bell(gram)
                        .times(weight.apply("smooth", -1.2))
                        .plus(gram.xy().times(weight.apply("linear", -3.0)))
                        .plus(weight.apply("bias", -1.0))),
            new Term(
                x -> warp.apart(x, forest, shape),
                gram ->
                    bell(gram)
                        .times(weight.apply("forest", -1.2))
                        .plus(
                            gram.xy()
                                .times(
                                    weight
                                        .apply("additive", -1.2)
                                        .times(context.isTraining() ? 1 : additive)))));
    Expr rows = scope.rows(batch);
    Blocks sum =
        terms.stream().map(term -> blocks(term, features, rows)).reduce(Blocks::plus).orElseThrow();
    UnaryOperator<Expr> own =
        x -> warp.beyond(x, common.exp().div(Math.sqrt(warp.groups()))).plus(NUGGET);
    return new Blocks(
        Matrices.addDiagonal(sum.ii(), own.apply(rows)),
        sum.ti(),
        sum.t().plus(own.apply(features)));
  }

  private static Expr peak(Gram gram) {
    return gram.squaredDistance().plus(PEAK * PEAK).sqrt().negate().plus(PEAK).exp();
  }

  private static Expr bell(Gram gram) {
    return gram.squaredDistance().times(-0.5).exp();
  }

  /**
   * Unlike {@link Blocks#map}, it never reads the inducing block, which is too large to form once
   * all rows are in it.
   */
  private static Blocks blocks(Term term, Expr features, Expr rows) {
    Expr a = term.features.apply(features);
    Expr b = term.features.apply(rows);
    Expr aa = Sums.squaresPerRow(a);
    Expr bb = Sums.squaresPerRow(b);
    return new Blocks(
        term.kernel.apply(new Gram(Matrices.outer(b), bb, Matrices.transpose(bb))),
        term.kernel.apply(
            new Gram(Matrices.product(a, Matrices.transpose(b)), aa, Matrices.transpose(bb))),
        term.kernel.apply(new Gram(aa, aa, aa)));
  }
}
