package dev.dkm.network.probe;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Latent;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.network.output.Output;
import dev.dkm.network.output.TrainedLikelihood;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * The likelihood of a {@link Rig}'s first target, with any further latent function and side column
 * at 0.
 */
public final class RigLikelihood {
  private final Rig rig;
  private final Output output;
  private final TrainedLikelihood trained;

  RigLikelihood(Rig rig, Output output) {
    this.rig = rig;
    this.output = output;
    this.trained = output.trained(0);
  }

  /** The values that y can take. */
  public ScalarLikelihood.Support support() {
    return trained.likelihood().support();
  }

  /** The distribution of y that it states. */
  public ScalarLikelihood.Conditional given(double f) {
    return trained.given(f);
  }

  /** Its formula's value. */
  public double logDensity(double y, double f) {
    return trained.logDensity(y, f);
  }

  /** The expected log-density that it states, if every latent function has this distribution. */
  public Optional<Double> closedForm(double y, double mean, double variance) {
    return output
        .closedForm(Expr.of(y), latents(mean, variance), 0, side -> Expr.of(0))
        .map(this::value);
  }

  /** The same from its density. */
  public double quadrature(double y, double mean, double variance) {
    return value(output.quadrature(Expr.of(y), latents(mean, variance), 0, side -> Expr.of(0)));
  }

  /** A class likelihood's probabilities. */
  public double[] probabilities(double[] mean, double variance) {
    return trained.probabilities(mean.clone(), variance);
  }

  /** What a class likelihood trains on, for a row of one class. */
  public double expectedLogProbability(int label, double[] mean, double variance) {
    Shape row = Shape.row(mean.length);
    return rig.value(
            output.expectedLogProbability(
                Expr.of(Matrix.of(1, mean.length, (i, j) -> j == label ? 1 : 0)).broadcastTo(row),
                new Latent(
                    Expr.of(Matrix.of(mean)).broadcastTo(row),
                    Expr.of(variance).broadcastTo(Shape.row(1)))),
            0)
        .get(0, 0);
  }

  private List<Latent> latents(double mean, double variance) {
    return Collections.nCopies(
        trained.likelihood().latents().size(), new Latent(Expr.of(mean), Expr.of(variance)));
  }

  private double value(Expr scalar) {
    return rig.value(scalar).get(0, 0);
  }
}
