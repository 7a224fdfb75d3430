package dev.dkm.core.internal.output;

import dev.dkm.api.internal.Node;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Shape;
import dev.dkm.api.math.Sums;
import dev.dkm.api.spi.Latent;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.internal.network.Batch;
import dev.dkm.core.internal.network.Network;
import dev.dkm.core.internal.plugin.Given;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The output of a full-rank layer. Training maximises a batch's Gaussian marginal likelihood, with
 * classes taken as indicators. Afterwards a solver stores a coefficient for each training row, and
 * a root that gives the variance from the first few.
 */
public final class SolvedOutput extends Output {
  /** Followed by a target's index, these name what the solver stores. */
  public static final String COEFFICIENTS = "coefficients";

  public static final String ROOT = "root";

  SolvedOutput(Network network, Likelihood likelihood, Map<String, Given> givens) {
    super(network, likelihood, givens);
    // Declares the noise, which training then finds among the weights.
    IntStream.range(0, count()).forEach(this::noise);
  }

  /** Whether a solver can fit a likelihood. */
  public static boolean takes(Spec spec, Likelihood likelihood) {
    return likelihood.isConjugate() || Set.of("softmax", "bernoulli").contains(spec.id());
  }

  @Override
  public List<Latent> latents() {
    return IntStream.range(0, count())
        .mapToObj(
            target -> {
              Expr mean = Matrices.product(top.ti(), scope.solved(COEFFICIENTS + target));
              if (!likelihood.isConjugate()) {
                return new Latent(mean, top.t().times(0));
              }

              return new Latent(
                  shifted(mean, target, latentNames.get(0)),
                  top.t().minus(Sums.squaresPerRow(factor(target))).max(0));
            })
        .toList();
  }

  @Override
  public Expr factor(int target) {
    Expr root = Matrices.lower(scope.solved(ROOT + target));
    return Matrices.product(
        Node.gather(top.ti(), IntStream.range(0, root.columns()).boxed().toList()),
        Matrices.transpose(root));
  }

  /** What is regressed on the kernel: a target from its prior mean, or the classes' indicators. */
  public Expr values(int target) {
    return likelihood.isConjugate() ? centred(y(target), target) : targets;
  }

  /** Each row's weight. */
  public Expr weight(int target) {
    return weights(target, this::side).orElse(Expr.of(1)).broadcastTo(Shape.row(1));
  }

  /** Each row's weight over its noise's standard deviation: the S of {@code I + S K S}. */
  public Expr sharpness(int target) {
    return weight(target).div(noise(target)).sqrt();
  }

  @Override
  Expr objective(int rows, int batch) {
    return IntStream.range(0, count())
        .mapToObj(this::fit)
        .reduce(Expr::plus)
        .orElseThrow()
        .times((double) rows / batch);
  }

  /** In this form a row of weight 0, like one that pads the batch, drops out. */
  private Expr fit(int target) {
    int size = top.inducingCount();
    Expr s = Batch.gather(sharpness(target), size);
    Expr y = Batch.gather(likelihood.isConjugate() ? values(target) : indicators(), size).times(s);
    Expr b = Matrices.addDiagonal(top.ii().times(s).times(Matrices.transpose(s)), Expr.of(1));
    Expr chol = Matrices.cholesky(b);
    Expr inverse = Matrices.invertLower(chol);
    Expr white = Matrices.product(inverse, y);
    Expr solved = Sums.cross(inverse, white);
    // Stated, the derivatives take one product of full size where the chain rule takes five.
    return Sums.total(white.square())
        .div(-2.0 * y.columns())
        .minus(Matrices.logDeterminant(chol))
        .withDerivative(
            b,
            Matrices.outer(solved).div(y.columns()).minus(Sums.cross(inverse, inverse)).times(0.5))
        .withDerivative(y, solved.div(-y.columns()))
        .plus(Sums.total(weight(target).times(Densities.logNormal(Expr.of(0), noise(target)))));
  }

  /** Centred, with a mean square of about 1. */
  private Expr indicators() {
    Expr shares = scope.initial("shares", Integer.MAX_VALUE, () -> Sums.columnMeans(targets));
    return targets
        .minus(shares)
        .div(Sums.total(shares.minus(shares.square())).max(1e-6).div(targets.columns()).sqrt());
  }

  private Expr noise(int target) {
    return likelihood.isConjugate()
        ? noise(target, this::side)
        : scope.positive("noise", Math.exp(-2)).plus(1e-3);
  }
}
