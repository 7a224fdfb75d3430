package dev.dkm.tables.fullrank;

import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Densities;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Sums;
import dev.dkm.api.spi.Latent;
import dev.dkm.api.spi.SideColumn;
import dev.dkm.api.spi.learner.OutputContext;
import dev.dkm.api.spi.learner.OutputLayer;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The full-rank model's output. Training maximises a batch's Gaussian marginal likelihood, with
 * classes taken as indicators. Afterwards the {@link Solver} stores a coefficient for each training
 * row, and a root that gives the variance from the first few.
 */
final class BatchEvidence implements OutputLayer {
  /** Followed by a target's index, these name what the solver stores. */
  static final String COEFFICIENTS = "coefficients";

  static final String ROOT = "root";

  /** Each row's weight over its noise's standard deviation: the S of {@code I + S K S}. */
  static Expr sharpness(OutputContext output, int target) {
    return output.weight(target).div(noise(output, target)).sqrt();
  }

  @Override
  public void declare(OutputContext output) {
    IntStream.range(0, output.count()).forEach(target -> noise(output, target));
    output.column(SideColumn.GROUP).ifPresent(ids -> groupVariance(output));
  }

  /**
   * That of an effect which the rows of a group share. Without it, the kernel would learn to tell
   * the groups apart by their inputs, and fail on new ones.
   */
  static Expr groupVariance(OutputContext output) {
    return output.layer().positive("group", 0.3);
  }

  private static Expr withGroups(Expr kernel, OutputContext output, int size) {
    return output
        .column(SideColumn.GROUP)
        .map(
            column -> {
              Expr ids = output.layer().gather(column, size);
              return kernel.plus(
                  Expr.of(0.5)
                      .greaterThan(ids.minus(Matrices.transpose(ids)).abs())
                      .times(ids.greaterThan(Expr.of(SideColumn.NO_GROUP)))
                      .times(groupVariance(output)));
            })
        .orElse(kernel);
  }

  @Override
  public Expr objective(OutputContext output, int rows, int batch) {
    return IntStream.range(0, output.count())
        .mapToObj(target -> fit(output, target))
        .reduce(Expr::plus)
        .orElseThrow()
        .times((double) rows / batch);
  }

  @Override
  public List<Latent> latents(OutputContext output) {
    Blocks top = output.top();
    return IntStream.range(0, output.count())
        .mapToObj(
            target -> {
              Expr a = output.layer().solved(COEFFICIENTS + target);
              // A sum joins the kernel's own loop, where a product would fill one lane of each
              // vector.
              Expr mean =
                  a.columns() == 1
                      ? Sums.perRow(top.ti().times(Matrices.transpose(a)))
                      : Matrices.product(top.ti(), a);
              if (!output.likelihood().isConjugate()) {
                return new Latent(mean, top.t().times(0));
              }
              return new Latent(
                  output.withPriorMean(mean, target),
                  top.t().minus(Sums.squaresPerRow(explained(output, target))).max(0));
            })
        .toList();
  }

  @Override
  public Expr explained(OutputContext output, int target) {
    Expr root = Matrices.lower(output.layer().solved(ROOT + target));
    return Matrices.product(
        Matrices.columns(output.top().ti(), IntStream.range(0, root.columns()).boxed().toList()),
        Matrices.transpose(root));
  }

  /** In this form a row of weight 0, like one that pads the batch, drops out. */
  private static Expr fit(OutputContext output, int target) {
    int size = output.top().inducingCount();
    Expr s = output.layer().gather(sharpness(output, target), size);
    Expr y =
        output
            .layer()
            .gather(
                output.likelihood().isConjugate()
                    ? output.centredTarget(target)
                    : indicators(output),
                size)
            .times(s);
    Expr b =
        Matrices.addDiagonal(
            withGroups(output.top().ii(), output, size).times(s).times(Matrices.transpose(s)),
            Expr.of(1));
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
        .plus(
            Sums.total(
                output
                    .weight(target)
                    .times(Densities.logNormal(Expr.of(0), noise(output, target)))));
  }

  /** Centred, with a mean square of about 1. */
  private static Expr indicators(OutputContext output) {
    Expr targets = output.targets();
    Expr shares =
        output.layer().initial("shares", Integer.MAX_VALUE, () -> Sums.columnMeans(targets));
    return targets
        .minus(shares)
        .div(Sums.total(shares.minus(shares.square())).max(1e-6).div(targets.columns()).sqrt());
  }

  private static Expr noise(OutputContext output, int target) {
    return output.likelihood().isConjugate()
        ? output.noise(target)
        : output.layer().positive("noise", Math.exp(-2)).plus(1e-3);
  }
}
