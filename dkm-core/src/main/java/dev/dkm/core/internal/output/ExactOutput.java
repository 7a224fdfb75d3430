package dev.dkm.core.internal.output;

import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Sums;
import dev.dkm.api.math.Whitened;
import dev.dkm.api.spi.Latent;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.core.internal.network.Network;
import dev.dkm.core.internal.plugin.Given;
import dev.dkm.core.internal.preprocess.SideColumns;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Conjugate regression on the training rows themselves: {@code y ~ N(0, K + noise I)}. */
public final class ExactOutput extends Output {
  private final Expr y;
  private final List<Expr> storedSides;

  ExactOutput(Network network, Likelihood likelihood, Map<String, Given> givens) {
    super(network, likelihood, givens);
    y = column("targets", targets);
    List<String> names = network.architecture().sideColumns();
    storedSides =
        IntStream.range(0, names.size())
            .mapToObj(
                i ->
                    column(
                        i == index(SideColumns.KNOWN_NOISE) ? "knownNoise" : "side." + names.get(i),
                        side(i)))
            .toList();
  }

  @Override
  public List<Latent> latents() {
    return IntStream.range(0, count())
        .mapToObj(
            target -> {
              Whitened noisy = new Blocks(noisy(top.ii(), target), top.ti(), top.t()).whiten();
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

  /** The mean and covariance at the inducing inputs that follow the training rows. */
  public List<Expr> joint(int target) {
    int n = y.shape().height();
    int all = top.inducingCount();
    Expr train = Expr.of(Matrix.of(all, n, (i, j) -> i == j ? 1 : 0));
    Expr test = Expr.of(Matrix.of(all, all - n, (i, j) -> i == j + n ? 1 : 0));
    Expr chol = Matrices.cholesky(noisy(block(train, train), target));
    Expr z = Matrices.product(block(test, train), Matrices.transpose(Matrices.invertLower(chol)));
    return List.of(mean(z, chol, target), block(test, test).minus(Matrices.outer(z)));
  }

  private Expr mean(Expr z, Expr chol, int target) {
    return shifted(Matrices.product(z, solve(chol, target)), target, latentNames.get(0));
  }

  private Expr block(Expr rows, Expr columns) {
    return Matrices.product(Sums.cross(rows, top.ii()), columns);
  }

  private Expr noisy(Expr k, int target) {
    return Matrices.addDiagonal(k, weightedNoise(target, storedSides::get));
  }

  private Expr solve(Expr chol, int target) {
    return Matrices.product(
        Matrices.invertLower(chol), centred(Matrices.column(y, target), target));
  }

  private Expr column(String name, Expr leaf) {
    return scope.initial(name, 0, () -> Expr.of(network.weights().sample(leaf, Integer.MAX_VALUE)));
  }
}
