package dev.dkm.network.output;

import dev.dkm.api.math.Densities;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Sums;
import dev.dkm.api.math.Whitened;
import dev.dkm.api.spi.ClassLikelihood;
import dev.dkm.api.spi.Given;
import dev.dkm.api.spi.Latent;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.network.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Whitened inducing values with {@code q(u) = N(mean, root root')} for each latent function. Under
 * a conjugate likelihood the best q has a closed form, which full batches train on and which the
 * finished model keeps.
 */
public final class VariationalOutput extends Output {

  /** Followed by a target's index, these name a finished model's closed form. */
  public static final String BEST_MEAN = "bestMean";

  public static final String BEST_ROOT = "bestRoot";

  private final Whitened whitened;
  private final List<List<Posterior>> finished = new ArrayList<>();

  private record Posterior(Expr mean, Expr root) {}

  /** The best posterior, and the bound that it reaches (Titsias 2009). */
  private record Collapsed(Posterior posterior, Expr bound) {}

  VariationalOutput(Trace trace, Likelihood likelihood, Map<String, Given> givens) {
    super(trace, likelihood, givens);
    whitened = top.whiten();
    for (int target = 0; target < count(); target++) {

      if (likelihood.isConjugate()) {
        Posterior best = collapse(target).posterior();
        finished.add(
            List.of(
                new Posterior(
                    scope.frozen(BEST_MEAN + target, best.mean(), best.mean()),
                    scope.frozen(BEST_ROOT + target, best.root(), best.root()))));
      } else {
        finished.add(learned(target));
      }
    }
  }

  @Override
  public List<Latent> latents() {
    return IntStream.range(0, count())
        .boxed()
        .flatMap(target -> latents(finished.get(target), target).stream())
        .toList();
  }

  @Override
  Expr objective(int rows, int batch) {
    return IntStream.range(0, count())
        .mapToObj(
            target -> {
              if (likelihood.isConjugate() && batch == rows) {
                return collapse(target).bound();
              }
              List<Posterior> q = learned(target);
              Expr divergence =
                  q.stream().map(VariationalOutput::divergence).reduce(Expr::plus).orElseThrow();
              return total(expectedFit(latents(q, target), target), target)
                  .times((double) rows / batch)
                  .minus(divergence.times(trace.architecture().plan().outputPenalty()));
            })
        .reduce(Expr::plus)
        .orElseThrow();
  }

  @Override
  public Optional<Expr> divergence() {
    return trace.weights().values().containsKey(scope.prefix() + "mean0")
        ? IntStream.range(0, count())
            .boxed()
            .flatMap(target -> learned(target).stream())
            .map(VariationalOutput::divergence)
            .reduce(Expr::plus)
            .map(sum -> sum.times(trace.architecture().plan().outputPenalty()))
        : Optional.empty();
  }

  @Override
  public Expr factor(int target) {
    return Matrices.product(whitened.z(), finished.get(target).get(0).root());
  }

  /**
   * A conjugate model's mean and root after it has seen more rows, for which its present posterior
   * is the prior.
   */
  public List<Expr> conditioned(int target) {
    Posterior prior = finished.get(target).get(0);
    Posterior step =
        collapse(
                factor(target),
                centred(y(target), target).minus(Matrices.product(whitened.z(), prior.mean())),
                target)
            .posterior();
    return List.of(
        prior.mean().plus(Matrices.product(prior.root(), step.mean())),
        Matrices.product(prior.root(), step.root()));
  }

  private Expr total(Expr perRow, int target) {
    return Sums.total(weights(target, this::side).map(perRow::times).orElse(perRow));
  }

  private static Expr divergence(Posterior q) {
    return Whitened.divergence(q.root())
        .times(q.mean().columns())
        .plus(Sums.total(q.mean().square()).div(2));
  }

  private List<Posterior> learned(int target) {
    int m = top.inducingCount();
    int columns = likelihood instanceof ClassLikelihood ? targets.columns() : 1;
    return IntStream.range(0, latentNames.size())
        .mapToObj(k -> target + (k == 0 ? "" : "." + latentNames.get(k)))
        .map(
            suffix ->
                new Posterior(
                    scope.matrix(
                        "mean" + suffix,
                        RateGroup.OUTPUT_MEAN,
                        random -> Matrix.filled(m, columns, 0)),
                    scope.root("root" + suffix, RateGroup.OUTPUT_COVARIANCE, m)))
        .toList();
  }

  private List<Latent> latents(List<Posterior> q, int target) {
    return IntStream.range(0, q.size())
        .mapToObj(
            k ->
                placed(
                    Matrices.product(whitened.z(), q.get(k).mean()),
                    whitened.variance(q.get(k).root()),
                    target,
                    k))
        .toList();
  }

  private Expr expectedFit(List<Latent> f, int target) {
    if (likelihood instanceof ClassLikelihood) {
      return expectedLogProbability(targets, f.get(0));
    }
    Expr y = y(target);
    return closedForm(y, f, target, this::side)
        .orElseGet(() -> quadrature(y, f, target, this::side));
  }

  private Collapsed collapse(int target) {
    return collapse(whitened.z(), centred(y(target), target), target);
  }

  /**
   * With {@code B = I + Z' Z / noise}, q has covariance {@code inverse(B)} and mean {@code
   * inverse(B) Z' y / noise}.
   */
  private Collapsed collapse(Expr z, Expr y, int target) {
    Expr noise = weightedNoise(target, this::side);
    Expr precision =
        noise.shape().isShared() ? Sums.cross(z, z).div(noise) : Sums.cross(z, z.div(noise));
    Expr chol = Matrices.cholesky(Matrices.addDiagonal(precision, Expr.of(1)));
    Expr inverse = Matrices.invertLower(chol);
    Expr c = Matrices.product(inverse, Sums.cross(z, y.div(noise)));
    Expr bound =
        total(
                Densities.logNormal(
                    y.square().plus(whitened.residual()), noise(target, this::side)),
                target)
            .plus(Sums.total(c.square()).div(2))
            .minus(Matrices.logDeterminant(chol));
    return new Collapsed(new Posterior(Sums.cross(inverse, c), Matrices.transpose(inverse)), bound);
  }
}
