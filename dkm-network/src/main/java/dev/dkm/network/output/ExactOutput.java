package dev.dkm.network.output;

import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Densities;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Sums;
import dev.dkm.api.math.Whitened;
import dev.dkm.api.spi.Given;
import dev.dkm.api.spi.Latent;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.network.trace.Trace;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Conjugate regression on the training rows themselves: {@code y ~ N(0, K + noise I)}. */
public final class ExactOutput extends Output {
  private final Expr y;
  private final List<Expr> storedSides;

  ExactOutput(Trace trace, Likelihood likelihood, Map<String, Given> givens) {
    super(trace, likelihood, givens);
    List<String> names = kept(trace.architecture());
    y = column(names.get(0), targets);
    storedSides =
        IntStream.range(1, names.size()).mapToObj(i -> column(names.get(i), side(i - 1))).toList();
  }

  @Override
  public List<Latent> latents() {
    return IntStream.range(0, count())
        .mapToObj(
            target -> {
              Whitened noisy = whitened(target);
              return new Latent(mean(noisy.z(), noisy.chol(), target), noisy.residual());
            })
        .toList();
  }

  @Override
  Expr objective(int rows, int batch) {
    return IntStream.range(0, count())
        .mapToObj(
            target -> {
              Expr chol = Matrices.cholesky(noisy(top.ii(), target));
              Expr fit =
                  Sums.total(Densities.logNormal(solve(chol, target).square(), Expr.of(1)))
                      .minus(Matrices.logDeterminant(chol));
              // A density raised to a weight is one with less noise, apart from its normaliser.
              return weights(target, storedSides::get)
                  .map(
                      w ->
                          Densities.logNormal(Expr.of(0), noise(target, storedSides::get))
                              .times(w)
                              .minus(
                                  Densities.logNormal(
                                      Expr.of(0), weightedNoise(target, storedSides::get))))
                  .map(rest -> fit.plus(Sums.total(rest)))
                  .orElse(fit);
            })
        .reduce(Expr::plus)
        .orElseThrow();
  }

  @Override
  public Expr factor(int target) {
    return whitened(target).z();
  }

  private Whitened whitened(int target) {
    return new Blocks(noisy(top.ii(), target), top.ti(), top.t()).whiten();
  }

  private Expr mean(Expr z, Expr chol, int target) {
    return shifted(Matrices.product(z, solve(chol, target)), target, latentNames.get(0));
  }

  private Expr noisy(Expr k, int target) {
    return Matrices.addDiagonal(k, weightedNoise(target, storedSides::get));
  }

  private Expr solve(Expr chol, int target) {
    return Matrices.product(
        Matrices.invertLower(chol), centred(Matrices.column(y, target), target));
  }

  private Expr column(String name, Expr leaf) {
    return scope.initial(name, 0, () -> Expr.of(trace.weights().sample(leaf, Integer.MAX_VALUE)));
  }
}
