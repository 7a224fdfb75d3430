package dev.dkm.api.spi;

import dev.dkm.api.math.Densities;
import dev.dkm.api.math.Expr;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * A density for one observation y given a latent value f. It says what else it needs and can do.
 */
public non-sealed interface ScalarLikelihood extends Likelihood {
  /** The values that y can take. */
  enum Support {
    /** Any number. The likelihood sees the target standardised. */
    REAL,
    /** 0, 1, 2 and so on. */
    COUNTS,
    /** 0 or 1, for the first and second of two classes. */
    BINARY,
    /** Numbers above 0, as they are. */
    POSITIVE,
    /** Numbers strictly between 0 and 1, as they are. */
    UNIT,
    /** 0, 1, 2 and so on, for classes in their order. */
    ORDERED,
    /**
     * Any number, as it is. Unless {@link ScalarLikelihood#start} gives f, f is on the target's
     * scale too.
     */
    UNSCALED;

    /** Whether y stands for a class. */
    public boolean isClass() {
      return this == BINARY || this == ORDERED;
    }
  }

  /**
   * The distribution of y at one value of f.
   *
   * @param cdf the probability of an observation at or below its argument
   */
  record Conditional(double mean, double variance, DoubleUnaryOperator cdf) {
    /** A Gaussian. */
    public static Conditional gaussian(double mean, double variance) {
      return new Conditional(
          mean, variance, y -> Densities.normalCdf((y - mean) / Math.sqrt(variance)));
    }
  }

  /** The values that y can take. */
  default Support support() {
    return Support.REAL;
  }

  /**
   * The names of the latent functions that each target takes, at most four. The first is f, and
   * {@link Parameters#latent} gives the others.
   */
  default List<String> latents() {
    return List.of("f");
  }

  /**
   * Where training starts, by name: a latent function's constant prior mean, or a scalar
   * parameter's first value.
   *
   * @param y a sample of one target, as {@link #logDensity} sees it
   */
  default Map<String, Double> start(double[] y) {
    return Map.of();
  }

  /**
   * The formula of the noise's variance, if y is f plus Gaussian noise and there is no other latent
   * function. The posterior then has a closed form, which exact models, the collapsed bound, {@code
   * --log-target} and {@code --noise-column} need.
   */
  default Optional<Function<Parameters, Expr>> conjugateNoise() {
    return Optional.empty();
  }

  /** {@code log p(y | f)}, normalised, in entrywise operations. */
  Expr logDensity(Expr y, Expr f, Parameters parameters);

  /**
   * The distribution of y, for predictions and intervals.
   *
   * @param learned gives the value of each scalar, side column and further latent function of
   *     {@link #logDensity}, by name; a vector's entries as {@code NAME[0]} and so on, and the
   *     number of classes as {@code classes}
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

  /**
   * The parameters that are variances of the standardised target. Users give and see them as
   * standard deviations in its own units.
   */
  default Set<String> variances() {
    return Set.of();
  }

  /**
   * The likelihood that is this one with noise that varies with the inputs, for {@code --noise
   * learned}.
   */
  default Optional<Spec> withVaryingNoise() {
    return Optional.empty();
  }
}
