package dev.dkm.api.math;

import java.util.Arrays;

/** The distributions that likelihoods, closed forms and calibration share. */
public final class Densities {
  private Densities() {}

  /** {@code log N(e; 0, noise)}, given the expectation of e squared. */
  public static Expr logNormal(Expr squaredError, Expr noise) {
    return squaredError.div(noise).plus(noise.times(2 * Math.PI).log()).times(-0.5);
  }

  /** The standard normal distribution function. */
  public static double normalCdf(double z) {
    return NormalTail.cdf(z);
  }

  /** The log-density of an error, where {@code scale} is the squared width. */
  public static Expr logStudent(Expr error, Expr scale, Expr freedom) {
    Expr spread = scale.times(freedom);
    Expr power = freedom.plus(1).div(2);
    Expr constant =
        power.logGamma().minus(freedom.div(2).logGamma()).minus(spread.times(Math.PI).log().div(2));
    return constant.minus(error.square().div(spread).plus(1).log().times(power));
  }

  /** Turns log-weights into probabilities, in place. */
  public static double[] softmax(double[] logits) {
    double max = Double.NEGATIVE_INFINITY;
    for (double logit : logits) {
      max = Math.max(max, logit);
    }
    double sum = 0;
    for (int c = 0; c < logits.length; c++) {
      logits[c] = Math.exp(logits[c] - max);
      sum += logits[c];
    }
    for (int c = 0; c < logits.length; c++) {
      logits[c] /= sum;
    }
    return logits;
  }

  /** {@code log(sum(exp(x)))}, without overflow. */
  public static double logSumExp(double[] terms) {
    double max = Arrays.stream(terms).max().orElseThrow();
    return Double.isInfinite(max)
        ? max
        : max + Math.log(Arrays.stream(terms).map(term -> Math.exp(term - max)).sum());
  }

  /** The logarithm of {@link #normalCdf}, which stays accurate far into the tail. */
  public static double logNormalCdf(double z) {
    return z > 0 ? Math.log(normalCdf(z)) : Math.log(NormalTail.scaledTail(z)) - z * z / 2;
  }
}
