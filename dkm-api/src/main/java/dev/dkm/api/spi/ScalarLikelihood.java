package dev.dkm.api.spi;

import dev.dkm.api.math.Expr;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;

/** A density for one observation y given one latent value f. */
public non-sealed interface ScalarLikelihood extends Likelihood {
  /** The values that y can take. */
  enum Support {
    /** Any number. The likelihood sees the target standardised. */
    REAL,
    /** 0, 1, 2 and so on. */
    COUNTS,
    /** 0 or 1, for the first and second of two classes. */
    BINARY
  }

  /**
   * The distribution of y at one value of f.
   *
   * @param cdf the probability of an observation at or below its argument
   */
  record Conditional(double mean, double variance, DoubleUnaryOperator cdf) {}

  /** The values that y can take. */
  default Support support() {
    return Support.REAL;
  }

  /** {@code log p(y | f)}, normalised, in entrywise operations. */
  Expr logDensity(Expr y, Expr f, Parameters parameters);

  /**
   * The distribution of y, for predictions and intervals.
   *
   * @param learned gives the value of each scalar that {@link #logDensity} declared, by name
   */
  Conditional given(double f, ToDoubleFunction<String> learned);

  /**
   * The expectation of the log-density under a Gaussian f, where it has a closed form. Without one
   * the library uses Gauss-Hermite quadrature.
   */
  default Optional<Expr> expectedLogDensity(
      Expr y, Expr mean, Expr variance, Parameters parameters) {
    return Optional.empty();
  }
}
