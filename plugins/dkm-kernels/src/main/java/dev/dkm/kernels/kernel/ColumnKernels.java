package dev.dkm.kernels.kernel;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Gram;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.ColumnKernel;
import dev.dkm.api.spi.Columns;
import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.Parameters;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The built-in kernels on columns; docs/mathematics.md tabulates them. */
final class ColumnKernels {
  /** One more feature, the same in all rows, makes Tanimoto's 0/0 between two zero rows 1. */
  private static final double TINY = 1e-12;

  private ColumnKernels() {}

  static void register(Extensions extensions) {
    extensions.add(
        ColumnKernel.class,
        "periodic",
        "Repeats exactly, with a learned period for each column",
        settings -> ColumnKernels::periodic);
    extensions.add(
        ColumnKernel.class,
        "spectral",
        "A mixture of fading waves (components)",
        settings -> spectral(settings.integer("components", 4, 1, 64)));
    extensions.add(
        ColumnKernel.class,
        "tanimoto",
        "The overlap of bits or counts",
        settings ->
            (columns, parameters) -> {
              Gram gram = columns.gram(x -> x);
              return gram.xy()
                  .plus(TINY)
                  .div(gram.xx().plus(gram.yy()).minus(gram.xy()).plus(TINY));
            });
    extensions.add(
        ColumnKernel.class,
        "category",
        "A learned covariance between categories (rank)",
        settings -> new Category(settings.integer("rank", 2, 1, 64)));
    extensions.add(
        ColumnKernel.class,
        "expression",
        "What --kernel writes on columns (of, nugget)",
        KernelExpression::new);
  }

  private static Expr periodic(Columns columns, Parameters parameters) {
    return waves(columns, columns.periods("period"), x -> x)
        .minus(columns.count())
        .div(parameters.positive("lengthScale", 1).square())
        .exp();
  }

  /** The sum of {@code cos(2 pi distance / period)} over some of the columns. */
  private static Expr waves(Columns columns, Expr periods, UnaryOperator<Expr> chosen) {
    UnaryOperator<Expr> angle =
        x -> chosen.apply(x.minus(columns.centre()).div(periods).times(2 * Math.PI));
    return columns
        .gram(x -> angle.apply(x).cos())
        .xy()
        .plus(columns.gram(x -> angle.apply(x).sin()).xy());
  }

  /** With several components, the first starts as a trend. */
  private static ColumnKernel spectral(int components) {
    return (columns, parameters) ->
        IntStream.rangeClosed(1, components)
            .mapToObj(
                q -> {
                  Expr scales = columns.lengthScales("lengthScale" + q);
                  Expr periods = columns.peaks("period" + q, components == 1 ? 0 : q - 2);
                  Expr fading =
                      columns
                          .gram(x -> x.minus(columns.centre()).div(scales))
                          .squaredDistance()
                          .times(-0.5)
                          .exp();
                  return IntStream.range(0, columns.count())
                      .mapToObj(d -> waves(columns, periods, x -> Matrices.column(x, d)))
                      .reduce(
                          q == 1 ? fading : fading.times(parameters.positive("weight" + q, 0.1)),
                          Expr::times);
                })
            .reduce(Expr::plus)
            .orElseThrow();
  }

  /** The categories start alike, and the further factors just far enough from 0 to move. */
  private record Category(int rank) implements ColumnKernel {
    @Override
    public Optional<String> columnKind() {
      return Optional.of("category");
    }

    @Override
    public Expr evaluate(Columns columns, Parameters parameters) {
      int count = columns.count();
      Expr factors =
          Matrices.reshape(
              parameters.reals(
                  "factor",
                  IntStream.range(0, count * rank)
                      .mapToDouble(i -> i % rank == 0 ? 0.7 : 0.1 * StrictMath.sin(i * 2.4))
                      .toArray()),
              Shape.shared(count, rank));
      Expr own =
          parameters
              .positives("own", DoubleStream.generate(() -> 0.5).limit(count).toArray())
              .sqrt();
      return columns
          .gram(x -> Matrices.product(x, factors))
          .xy()
          .plus(columns.gram(x -> x.times(own)).xy());
    }
  }
}
