package dev.dkm.core.internal.plugin;

import com.google.common.primitives.Doubles;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Gram;
import dev.dkm.api.spi.ColumnKernel;
import dev.dkm.api.spi.Kernel;
import dev.dkm.api.spi.Parameters;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What a user says of a parameter: {@code 12} starts it there, {@code 12!} fixes it, and {@code
 * 12~0.1} also puts a prior around it.
 *
 * @param value NaN for {@code ~0.1}, a prior around the usual start
 * @param spread the prior's standard deviation: 0 if the value is fixed, and infinite if there is
 *     no prior
 */
public record Given(double value, double spread) {
  /** A place where parameters are declared. */
  public interface Target {
    /** Builds a formula, which must declare each of these parameters. */
    Expr with(Map<String, Given> givens, Supplier<Expr> formula);
  }

  /** Empty if it has none of the three forms. */
  public static Optional<Given> parse(Object setting) {
    String text = setting.toString();
    String[] parts = text.replaceFirst("!$", "~0").split("~", -1);
    Double value =
        parts.length == 2 && parts[0].isBlank()
            ? Double.valueOf(Double.NaN)
            : Doubles.tryParse(parts[0].strip());
    Double spread =
        parts.length == 2
            ? Doubles.tryParse(parts[1].strip())
            : Double.valueOf(Double.POSITIVE_INFINITY);
    return parts.length <= 2
            && value != null
            && (Double.isFinite(value) || parts[0].isBlank())
            && spread != null
            && (spread > 0 || (spread == 0 && !Double.isNaN(value)))
        ? Optional.of(new Given(value, spread))
        : Optional.empty();
  }

  public boolean isFixed() {
    return spread == 0;
  }

  /** For the parameter {@code (this / unit)^power}. */
  public Given converted(double unit, int power) {
    return new Given(Math.pow(value / unit, power), spread * power);
  }

  /** A kernel or column kernel whose parameters take these values; anything else as it is. */
  static Object applied(Map<String, Given> givens, Object extension, Class<?> kind) {
    if (kind == ColumnKernel.class) {
      return (ColumnKernel)
          (columns, parameters) ->
              ((Target) parameters)
                  .with(givens, () -> ((ColumnKernel) extension).evaluate(columns, parameters));
    }
    return extension instanceof Kernel kernel
        ? new Kernel() {
          @Override
          public Expr evaluate(Gram gram, Parameters parameters) {
            return ((Target) parameters).with(givens, () -> kernel.evaluate(gram, parameters));
          }

          @Override
          public int mostDimensions() {
            return kernel.mostDimensions();
          }
        }
        : extension;
  }
}
