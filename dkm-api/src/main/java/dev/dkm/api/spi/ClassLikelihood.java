package dev.dkm.api.spi;

import dev.dkm.api.math.Expr;
import java.util.function.ToDoubleFunction;

/** A likelihood with one latent value for each class; a row's values share one variance. */
public non-sealed interface ClassLikelihood extends Likelihood {
  /**
   * An estimate of {@code E log p(y | f)}, [rows, 1].
   *
   * @param oneHot the labels, [rows, classes]
   * @param mean [rows, classes]
   * @param variance [rows, 1]
   */
  Expr expectedLogProbability(Expr oneHot, Expr mean, Expr variance, LayerContext context);

  /** One row's class probabilities, the same on every call. */
  double[] probabilities(double[] mean, double variance);

  /**
   * The same, for a likelihood with parameters. The library calls only this one.
   *
   * @param learned gives each parameter and side column of {@link #expectedLogProbability}, by name
   */
  default double[] probabilities(double[] mean, double variance, ToDoubleFunction<String> learned) {
    return probabilities(mean, variance);
  }
}
