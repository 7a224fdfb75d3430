package dev.dkm.core.internal.network;

import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Sums;
import dev.dkm.api.math.Whitened;
import dev.dkm.api.spi.ClassLikelihood;
import dev.dkm.api.spi.LayerContext;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.core.internal.builtin.Gaussian;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Whitened inducing values with {@code q(u) = N(mean, root root')}. Under a Gaussian likelihood the
 * best q has a closed form, which full batches train on and which the finished model keeps.
 */
final class VariationalOutput extends Output {
  private final Whitened whitened;
  private final List<Posterior> finished = new ArrayList<>();

  private record Posterior(Expr mean, Expr root) {}

  /** The best posterior, and the bound that it reaches (Titsias 2009). */
  private record Collapsed(Posterior posterior, Expr bound) {}

  VariationalOutput(Blocks top, Likelihood likelihood, Network network) {
    super(top, likelihood, network);
    whitened = top.whiten();
    for (int target = 0; target < count(); target++) {
      if (likelihood instanceof Gaussian) {
        Posterior best = collapse(target).posterior();
        finished.add(
            new Posterior(
                scope.frozen("bestMean" + target, best.mean(), best.mean()),
                scope.frozen("bestRoot" + target, best.root(), best.root())));
      } else {
        finished.add(learned(target));
      }
    }
  }

  @Override
  public List<Latent> latents() {
    return finished.stream().map(this::latent).toList();
  }

  @Override
  Expr objective(int rows, int batch) {
    return IntStream.range(0, count())
        .mapToObj(
            target -> {
              if (likelihood instanceof Gaussian && batch == rows) {
                return collapse(target).bound();
              }
              Posterior q = learned(target);
              Expr divergence =
                  Whitened.divergence(q.root())
                      .times(q.mean().columns())
                      .plus(Sums.total(q.mean().square()).div(2));
              return Sums.total(expectedFit(latent(q), target))
                  .times((double) rows / batch)
                  .minus(divergence.times(network.architecture.outputPenalty()));
            })
        .reduce(Expr::plus)
        .orElseThrow();
  }

  private Posterior learned(int target) {
    int m = top.inducingCount();
    int columns = likelihood instanceof ClassLikelihood ? targets.columns() : 1;
    return new Posterior(
        scope.matrix(
            "mean" + target, RateGroup.OUTPUT_MEAN, random -> Matrix.filled(m, columns, 0)),
        scope.root("root" + target, RateGroup.OUTPUT_COVARIANCE, m));
  }

  private Latent latent(Posterior q) {
    return new Latent(Matrices.product(whitened.z(), q.mean()), whitened.variance(q.root()));
  }

  private Expr expectedFit(Latent f, int target) {
    LayerContext parameters = likelihoodScope(target);
    if (likelihood instanceof ClassLikelihood classes) {
      return classes.expectedLogProbability(targets, f.mean(), f.variance(), parameters);
    }
    ScalarLikelihood scalar = (ScalarLikelihood) likelihood;
    Expr y =
        Matrices.column(targets, scalar.support() == ScalarLikelihood.Support.BINARY ? 1 : target);
    if (network.architecture.knownNoise()) {
      return Gaussian.logNormal(y.minus(f.mean()).square().plus(f.variance()), noise(target));
    }
    return scalar
        .expectedLogDensity(y, f.mean(), f.variance(), parameters)
        .orElseGet(
            () ->
                Quadrature.expectation(
                    f.mean(), f.variance(), value -> scalar.logDensity(y, value, parameters)));
  }

  /**
   * With {@code B = I + Z' Z / noise}, q has covariance {@code inverse(B)} and mean {@code
   * inverse(B) Z' y / noise}.
   */
  private Collapsed collapse(int target) {
    Expr z = whitened.z();
    Expr y = Matrices.column(targets, target);
    Expr noise = noise(target);
    Expr precision =
        noise.shape().isShared() ? Sums.cross(z, z).div(noise) : Sums.cross(z, z.div(noise));
    Expr chol = Matrices.cholesky(Matrices.addDiagonal(precision, Expr.of(1)));
    Expr inverse = Matrices.invertLower(chol);
    Expr c = Matrices.product(inverse, Sums.cross(z, y.div(noise)));
    Expr bound =
        Sums.total(Gaussian.logNormal(y.square().plus(whitened.residual()), noise))
            .plus(Sums.total(c.square()).div(2))
            .minus(Matrices.logDeterminant(chol));
    return new Collapsed(new Posterior(Sums.cross(inverse, c), Matrices.transpose(inverse)), bound);
  }

  private Expr noise(int target) {
    Expr learned = Gaussian.noise(likelihoodScope(target));
    return network.architecture.knownNoise() ? knownNoise.plus(learned) : learned;
  }
}
