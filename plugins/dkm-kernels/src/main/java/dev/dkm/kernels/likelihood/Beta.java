package dev.dkm.kernels.likelihood;

import dev.dkm.api.math.Expr;
import dev.dkm.api.spi.Parameters;
import dev.dkm.api.spi.ScalarLikelihood;
import java.util.Arrays;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.apache.commons.numbers.gamma.RegularizedBeta;

/**
 * Shares with the mean {@code m = 1 / (1 + exp(-f))} and the variance {@code m (1 - m) / (1 +
 * precision)}.
 */
final class Beta implements ScalarLikelihood {
  /** Beyond this, m or 1 - m would round to 0. */
  private static final double FARTHEST = 30;

  @Override
  public Support support() {
    return Support.UNIT;
  }

  @Override
  public Map<String, Double> start(double[] y) {
    double mean = Arrays.stream(y).average().orElse(0.5);
    return Map.of("f", Math.log(mean / (1 - mean)));
  }

  @Override
  public Expr logDensity(Expr y, Expr f, Parameters parameters) {
    Expr precision = parameters.positive("precision", 10);
    Expr odds = f.clamp(-FARTHEST, FARTHEST).exp();
    Expr b = precision.div(odds.plus(1));
    Expr a = b.times(odds);
    return a.minus(1)
        .times(y.log())
        .plus(b.minus(1).times(y.negate().plus(1).log()))
        .minus(a.logGamma())
        .minus(b.logGamma())
        .plus(precision.logGamma());
  }

  @Override
  public Conditional given(double f, ToDoubleFunction<String> learned) {
    double precision = learned.applyAsDouble("precision");
    double mean = 1 / (1 + Math.exp(-Math.max(-FARTHEST, Math.min(FARTHEST, f))));
    return new Conditional(
        mean,
        mean * (1 - mean) / (1 + precision),
        y ->
            RegularizedBeta.value(
                Math.max(0, Math.min(1, y)), mean * precision, (1 - mean) * precision));
  }
}
