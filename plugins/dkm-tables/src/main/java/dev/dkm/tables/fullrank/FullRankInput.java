package dev.dkm.tables.fullrank;

import dev.dkm.api.Task;
import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Gram;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Sums;
import dev.dkm.api.math.Whitened;
import dev.dkm.api.spi.ColumnKernel;
import dev.dkm.api.spi.InputLayer;
import dev.dkm.api.spi.Kernel;
import dev.dkm.api.spi.LayerContext;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Settings;
import dev.dkm.api.spi.Stacks;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * A kernel between rows, with every training row as an inducing input. It is a sum of a rough, a
 * smooth, a forest-like, an additive and a linear term on the columns' warps; docs/mathematics.md
 * gives them.
 *
 * @param batch the most rows in a training step
 * @param kernel the user's, in place of the first three terms' own
 * @param linear whether it has the last two
 * @param additive multiplies the additive term once the kernel has been learned
 * @param peak rounds off the rough term, where its derivative would be infinite
 * @param nu the pull on the Gram layer below the rough and smooth terms; with infinity there is
 *     none
 */
record FullRankInput(
    int batch, Optional<Kernel> kernel, boolean linear, double additive, double peak, double nu)
    implements InputLayer {
  static final String ID = "full-rank-input";
  static final double SHARP_PEAK = 1e-4;

  /** Keeps a noiseless fit well posed. */
  private static final double NUGGET = 1e-7;

  /** How freely a term's scales leave those that all terms share. */
  private static final double OWN_SCALES = 0.7;

  /** With more numbers, a Gram layer's parameters would outnumber what any batch can teach. */
  private static final int MOST_IN_GRAM = 128;

  /** Whether so many numbers get a Gram layer. */
  static boolean suitsGram(long numbers) {
    return numbers > 1 && numbers <= MOST_IN_GRAM;
  }

  static InputLayer of(Settings settings) {
    // The solver reads these two.
    settings.flag(Solver.FLOAT32, false);
    settings.integer(Solver.ROWS, Solver.MOST_ROWS, 2, Integer.MAX_VALUE);
    int batch = settings.integer("batch", 256, 2, 4096);
    InputLayer warped =
        new FullRankInput(
            batch,
            settings.spec("kernel").map(spec -> settings.create(Kernel.class, spec)),
            settings.flag("linear", true),
            settings.number("additive", 1, 0, 1e6),
            settings.number("peak", SHARP_PEAK, 1e-8, 1),
            settings.number("nu", Double.POSITIVE_INFINITY, 0, Double.POSITIVE_INFINITY));
    return settings
        .spec("written")
        .map(spec -> written(batch, settings.create(ColumnKernel.class, spec)))
        .orElse(warped);
  }

  /**
   * A kernel on columns, as it is written. Classes also get a constant, without which a rare one
   * would be likely far from the data.
   */
  private static InputLayer written(int batch, ColumnKernel kernel) {
    return (features, context) -> {
      Blocks blocks = context.apply(kernel, features, context.batchRows(batch));
      if (context.schema().task() == Task.REGRESSION) {
        return blocks;
      }
      Expr bias = context.positive("bias", Math.exp(-1));
      return new Blocks(blocks.ii().plus(bias), blocks.ti().plus(bias), blocks.t().plus(bias));
    };
  }

  /**
   * A function of the inner products of some features of the rows, to which their raw values add
   * theirs.
   */
  private record Term(String name, UnaryOperator<Expr> features, Function<Gram, Expr> kernel) {}

  @Override
  public Blocks apply(Expr features, LayerContext context) {

    Warp warp = new Warp(features.columns(), context.scope("warp"), false);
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
    Function<String, Function<Gram, Expr>> curve =
        name ->
            gram ->
                kernel
                    .map(own -> own.evaluate(gram, context.scope(name)))
                    .orElseGet(() -> name.equals("rough") ? rough(gram) : bell(gram))
                    .times(weight.apply(name, -1.2));

    UnaryOperator<Expr> learned = gramLayer(warp.numbers(), context);
    List<Term> terms =
        List.of(
            new Term(
                "rough", x -> learned.apply(warp.summed(x).times(rough)), curve.apply("rough")),
            new Term(
                "smooth",
                x -> learned.apply(warp.mixed(x).times(smooth)),
                gram ->
                    plusLinear(
                            curve.apply("smooth").apply(gram),
                            gram,
                            () -> weight.apply("linear", -3.0))
                        .plus(weight.apply("bias", -1.0))),
            new Term(
                "forest",
                x -> warp.apart(x, forest, shape),
                gram ->
                    plusLinear(
                        curve.apply("forest").apply(gram),
                        gram,
                        () ->
                            weight
                                .apply("additive", -1.2)
                                .times(context.isTraining() ? 1 : additive))));
    Expr rows = context.batchRows(batch);
    if (hasGram(warp.numbers())) {
      Term first = terms.get(1);
      context.expose(
          Blocks.of(first.features.apply(features), first.features.apply(rows))
              .plusDiagonal(Expr.of(NUGGET)));
    }
    Likenesses raw = new Likenesses(context, features, rows, warp.groups());
    Blocks sum =
        terms.stream()
            .map(term -> blocks(term, features, rows, raw.scaled(term.name)))
            .reduce(Blocks::plus)
            .orElseThrow();
    UnaryOperator<Expr> own =
        x -> warp.beyond(x, common.exp().div(Math.sqrt(warp.groups()))).plus(NUGGET);
    return new Blocks(
        Matrices.addDiagonal(sum.ii(), own.apply(rows)),
        sum.ti(),
        sum.t().plus(own.apply(features)));
  }

  private boolean hasGram(List<Integer> numbers) {
    return Double.isFinite(nu) && suitsGram(numbers.size());
  }

  /**
   * A Gram layer on the numbers' inner products. Those have a root of few columns, so it is exact
   * on all rows: the root is multiplied by W.
   */
  private UnaryOperator<Expr> gramLayer(List<Integer> numbers, LayerContext context) {
    if (!hasGram(numbers) || !context.learnsGrams()) {
      return x -> x;
    }
    Expr w = context.root("root", RateGroup.GRAM, numbers.size());
    context.penalise(Whitened.divergence(w).times(nu));
    return x ->
        x.columns() == numbers.size()
            ? Matrices.product(x, w)
            : x.plus(
                Matrices.sumColumns(
                    Matrices.product(
                        Matrices.columns(x, numbers), Matrices.addDiagonal(w, Expr.of(-1))),
                    numbers,
                    x.columns()));
  }

  private Expr plusLinear(Expr k, Gram gram, Supplier<Expr> weight) {
    return linear ? k.plus(gram.xy().times(weight.get())) : k;
  }

  private Expr rough(Gram gram) {
    return gram.squaredDistance().plus(peak * peak).sqrt().negate().plus(peak).exp();
  }

  private static Expr bell(Gram gram) {
    return gram.squaredDistance().times(-0.5).exp();
  }

  /**
   * Unlike {@link Blocks#map}, it never reads the inducing block, which is too large to form once
   * all rows are in it.
   */
  private Blocks blocks(Term term, Expr features, Expr rows, Optional<Likenesses.Products> raw) {
    Expr a = term.features.apply(features);
    kernel.ifPresent(
        own -> Stacks.checkDimensions(own, raw.isPresent() ? Integer.MAX_VALUE : a.columns()));
    Expr b = term.features.apply(rows);
    BiFunction<Expr, Function<Likenesses.Products, Expr>, Expr> plusRaw =
        (own, part) -> raw.map(part).map(own::plus).orElse(own);
    Expr aa = plusRaw.apply(Sums.squaresPerRow(a), Likenesses.Products::own);
    Expr bb = plusRaw.apply(Sums.squaresPerRow(b), Likenesses.Products::own);
    return new Blocks(
        term.kernel.apply(
            new Gram(
                plusRaw.apply(Matrices.outer(b), Likenesses.Products::ii),
                bb,
                Matrices.transpose(bb))),
        term.kernel.apply(
            new Gram(
                plusRaw.apply(Matrices.product(a, Matrices.transpose(b)), Likenesses.Products::ti),
                aa,
                Matrices.transpose(bb))),
        term.kernel.apply(new Gram(aa, aa, aa)));
  }
}
