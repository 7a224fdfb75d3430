package dev.dkm.api.spi;

import dev.dkm.api.InputException;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/** Declares what is learned. Asking for a name again gives the same parameter. */
public interface Parameters {
  /** A scalar that stays positive. */
  Expr positive(String name, double initial);

  /** An unconstrained scalar. */
  Expr real(String name, double initial);

  /** A scalar that stays strictly between two bounds. */
  Expr bounded(String name, double initial, double low, double high);

  /** A row of values that stay positive. {@code NAME[0]} names the first. */
  Expr positives(String name, double... initial);

  /** A row of unconstrained values. */
  Expr reals(String name, double... initial);

  /** An unconstrained matrix. {@code initial} is called once, for a new model only. */
  Expr matrix(String name, RateGroup group, Function<RandomGenerator, Matrix> initial);

  /** A lower-triangular matrix with a positive diagonal, which starts as the identity. */
  default Expr root(String name, RateGroup group, int size) {
    return Matrices.positiveLower(
        matrix(name, group, random -> Matrix.filled(size, size, 0)), 1 / Math.sqrt(size));
  }

  /** For a likelihood: each row's value of one of its {@link Likelihood#sideColumns}. */
  default Expr column(SideColumn column) {
    throw new InputException("Only a likelihood can read the side column %s.", column.option());
  }

  /**
   * For a likelihood: one of its further {@link ScalarLikelihood#latents}. In a log-density it is
   * known, so its mean is its value and its variance is 0.
   */
  default Latent latent(String name) {
    throw new InputException("Only a scalar likelihood can read the latent function '%s'.", name);
  }

  /** For a likelihood: the number of classes, or 0 in regression. */
  default int classes() {
    throw new InputException("Only a likelihood can ask for the number of classes.");
  }

  /** A separate set of names, for a part of the extension. */
  Parameters scope(String name);

  /**
   * Builds a formula, which must declare each of these parameters, with what the user has said of
   * them.
   */
  Expr given(Map<String, Given> givens, Supplier<Expr> formula);
}
