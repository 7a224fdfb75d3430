package dev.dkm.kernels.likelihood;

import dev.dkm.api.Option;
import dev.dkm.api.data.Scaling;
import dev.dkm.api.math.Densities;
import dev.dkm.api.math.Expr;
import dev.dkm.api.spi.Parameters;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.api.spi.Settings;
import dev.dkm.api.spi.SideColumn;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/**
 * Gaussian noise, whose standard deviation is the parameter {@code noise}. An instrument reports
 * its limit for anything beyond, and so do the predictions. A flagged row's value is a bound of its
 * own, which predictions do not have.
 *
 * @param below whether a flagged row's true value lies below the one given, and not above
 */
record CensoredGaussian(double lower, double upper, boolean below) implements ScalarLikelihood {
  private static final SideColumn FLAG =
      new SideColumn(Option.CENSORED_COLUMN, SideColumn.Kind.BOUND);

  /** Stands for no limit. */
  private static final double FAR = 1e30;

  static CensoredGaussian of(Settings settings) {
    double lower = settings.number("lower", -FAR, -FAR, FAR);
    return new CensoredGaussian(
        lower,
        settings.number("upper", FAR, Math.nextUp(lower), FAR),
        settings.flag("below", false));
  }

  @Override
  public Support support() {
    return Support.UNSCALED;
  }

  @Override
  public List<SideColumn> sideColumns() {
    return List.of(FLAG);
  }

  @Override
  public Map<String, Double> start(double[] y) {
    double sd = Scaling.of(y).sd();
    return Map.of("noise", sd > 0 ? sd / 2 : 1);
  }

  @Override
  public Expr logDensity(Expr y, Expr f, Parameters parameters) {
    Expr noise = parameters.positive("noise", 1);
    Expr error = y.clamp(lower, upper).minus(f);
    // 1 where the true value is at most y, and -1 where it is at least y.
    Expr side =
        y.greaterThan(Expr.of(lower))
            .select(
                Expr.of(upper)
                    .greaterThan(y)
                    .select(parameters.column(FLAG).times(below ? 1 : -1), Expr.of(-1)),
                Expr.of(1));
    return side.abs()
        .select(
            error.div(noise).times(side).logNormalCdf(),
            Densities.logNormal(error.square(), noise.square()));
  }

  @Override
  public Conditional given(double f, ToDoubleFunction<String> learned) {
    double sd = learned.applyAsDouble("noise");
    // The moments are taken around the nearest value that can be reported, where nothing large
    // cancels.
    double centre = Math.max(lower, Math.min(upper, f));
    double shift = (f - centre) / sd;
    double a = (lower - f) / sd;
    double b = (upper - f) / sd;
    double under = Densities.normalCdf(a);
    double over = Densities.normalCdf(-b);
    double inside = 1 - under - over;
    double first = bell(a) - bell(b);
    double mean = (a + shift) * under + (b + shift) * over + shift * inside + first;
    double square =
        (a + shift) * ((a + shift) * under)
            + (b + shift) * ((b + shift) * over)
            + (1 + shift * shift) * inside
            + 2 * shift * first
            + a * bell(a)
            - b * bell(b);
    return new Conditional(
        centre + sd * mean,
        sd * sd * Math.max(0, square - mean * mean),
        y -> y < lower ? 0 : y >= upper ? 1 : Densities.normalCdf((y - f) / sd));
  }

  private static double bell(double z) {
    return Math.exp(-z * z / 2) / Math.sqrt(2 * Math.PI);
  }
}
