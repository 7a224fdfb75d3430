package dev.dkm.core.internal.output;

import dev.dkm.api.math.Expr;
import org.apache.commons.numbers.gamma.Erfc;
import org.apache.commons.numbers.gamma.RegularizedBeta;

/** The distributions that likelihoods, closed forms and calibration share. */
public final class Densities {
  private Densities() {}

  /** {@code log N(e; 0, noise)}, given the expectation of e squared. */
  public static Expr logNormal(Expr squaredError, Expr noise) {
    return squaredError.div(noise).plus(noise.times(2 * Math.PI).log()).times(-0.5);
  }

  public static double normalCdf(double z) {
    return Erfc.value(-z / Math.sqrt(2)) / 2;
  }

  /** The log-density of an error, where {@code scale} is the squared width. */
  public static Expr logStudent(Expr error, Expr scale, Expr freedom) {
    Expr spread = scale.times(freedom);
    Expr power = freedom.plus(1).div(2);
    Expr constant =
        power.logGamma().minus(freedom.div(2).logGamma()).minus(spread.times(Math.PI).log().div(2));
    return constant.minus(error.square().div(spread).plus(1).log().times(power));
  }

  public static double studentCdf(double t, double freedom) {
    if (!Double.isFinite(t)) {
      return t > 0 ? 1 : 0;
    }
    double tail = RegularizedBeta.value(freedom / (freedom + t * t), freedom / 2, 0.5) / 2;
    return t > 0 ? 1 - tail : tail;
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
}
