package dev.dkm.kernels.kernel;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Gram;
import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.Kernel;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.Parameters;
import dev.dkm.api.spi.Settings;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The built-in kernels; docs/mathematics.md tabulates them. */
public final class Kernels {
  private Kernels() {}

  public static void register(Extensions extensions) {
    ColumnKernels.register(extensions);
    extensions.add(
        Layer.class,
        "kernel",
        "A kernel with learned variance and bias (kernel, linear, bias, nugget, scaled)",
        KernelLayer::new);
    add(extensions, "linear", "The inner product", (gram, parameters) -> gram.xy());
    add(
        extensions,
        "rbf",
        "Squared exponential",
        (gram, parameters) -> distance(gram, parameters).times(-0.5).exp());
    add(extensions, "matern12", "Matern 1/2: continuous", Kernels::matern12);
    add(extensions, "matern32", "Matern 3/2: once differentiable", Kernels::matern32);
    add(extensions, "matern52", "Matern 5/2: twice differentiable", Kernels::matern52);
    add(extensions, "rational-quadratic", "A mixture of length scales", Kernels::rationalQuadratic);
    add(extensions, "arccos", "An infinitely wide ReLU layer", new Directional(Kernels::arccos));
    add(extensions, "erf", "An infinitely wide erf layer", new Directional(Kernels::erf));
    extensions.add(
        Kernel.class,
        "normalised-gaussian",
        "Squared exponential of directions, times the norms (sharpness)",
        settings -> new Directional(normalisedGaussian(settings.number("sharpness", 1, 0.01, 64))));
    extensions.add(
        Kernel.class,
        "normalised-quadratic",
        "A quadratic of directions without a constant, times the norms (sharpness)",
        settings -> new Directional(normalisedQuadratic(settings.number("sharpness", 1, 0, 64))));

    extensions.add(
        Kernel.class,
        "polynomial",
        "A whole power of the inner product (degree)",
        settings -> {
          int degree = settings.integer("degree", 2, 1, 16);
          return (gram, parameters) -> gram.xy().plus(parameters.positive("offset", 1)).pow(degree);
        });
    extensions.add(
        Kernel.class,
        "sum",
        "A weighted sum of kernels (of); write a+b",
        settings -> combine(settings, true));
    extensions.add(
        Kernel.class,
        "product",
        "A product of kernels (of); write a*b",
        settings -> combine(settings, false));
  }

  private record Directional(Kernel formula) implements Kernel {
    @Override
    public Expr evaluate(Gram gram, Parameters parameters) {
      return formula.evaluate(gram, parameters);
    }

    @Override
    public boolean isDirectional() {
      return true;
    }
  }

  private static void add(Extensions extensions, String id, String summary, Kernel kernel) {
    extensions.add(Kernel.class, id, summary, settings -> kernel);
  }

  private static Expr distance(Gram gram, Parameters parameters) {
    return gram.squaredDistance().div(parameters.positive("lengthScale", 1).square());
  }

  private static Expr matern12(Gram gram, Parameters parameters) {
    Expr r2 = distance(gram, parameters);
    // The square root would blow rounding up to 1e-8, so a distance within rounding of 0 counts as
    // 0.
    Expr apart = r2.greaterThan(Expr.of(1e-14));
    Expr r = r2.max(1e-14).sqrt();
    Expr k = r.times(apart).negate().exp();
    return k.withDerivative(r2, k.times(-0.5).div(r).times(apart));
  }

  private static Expr matern32(Gram gram, Parameters parameters) {
    Expr r2 = distance(gram, parameters);
    Expr r = r2.times(3).sqrt();
    Expr decay = r.negate().exp();
    return r.plus(1).times(decay).withDerivative(r2, decay.times(-1.5));
  }

  private static Expr matern52(Gram gram, Parameters parameters) {
    Expr r2 = distance(gram, parameters);
    Expr r = r2.times(5).sqrt();
    Expr decay = r.negate().exp();
    return r.plus(1)
        .plus(r2.times(5.0 / 3))
        .times(decay)
        .withDerivative(r2, r.plus(1).times(decay).times(-5.0 / 6));
  }

  private static Expr rationalQuadratic(Gram gram, Parameters parameters) {
    Expr alpha = parameters.positive("alpha", 1);
    return distance(gram, parameters).div(alpha.times(2)).plus(1).pow(alpha.negate());
  }

  private static Expr arccos(Gram gram, Parameters parameters) {
    Expr c = gram.cosine();
    Expr norm = gram.norm();
    Expr slope = c.acos().times(-1 / Math.PI).plus(1);
    Expr sine = c.square().negate().plus(1).sqrt().div(Math.PI);
    return sine.plus(slope.times(c))
        .times(norm)
        .withDerivative(gram.xy(), slope)
        .withDerivative(norm, sine);
  }

  private static Expr erf(Gram gram, Parameters parameters) {
    UnaryOperator<Expr> shrink = square -> square.plus(0.5).sqrt().reciprocal();
    Expr sine = gram.xy().times(shrink.apply(gram.xx())).times(shrink.apply(gram.yy()));
    return sine.clamp(-1, 1).acos().times(-2 / Math.PI).plus(1);
  }

  private static Kernel normalisedGaussian(double sharpness) {
    return (gram, parameters) -> {
      Expr c = gram.cosine();
      Expr norm = gram.norm();
      Expr decay = c.times(sharpness).minus(sharpness).exp();
      return decay
          .times(norm)
          .withDerivative(gram.xy(), decay.times(sharpness))
          .withDerivative(norm, decay.times(c.times(-sharpness).plus(1)));
    };
  }

  /**
   * The linear and square terms of the normalised Gaussian's series. It is 0 between orthogonal
   * points, and has no heavy tail.
   */
  private static Kernel normalisedQuadratic(double sharpness) {
    double linear = 1 / (1 + sharpness / 2);
    return (gram, parameters) -> gram.xy().times(gram.cosine().times(1 - linear).plus(linear));
  }

  private static Kernel combine(Settings settings, boolean sum) {
    List<Kernel> parts = settings.extensions("of", Kernel.class);
    return new Kernel() {
      @Override
      public int mostDimensions() {
        return parts.stream().mapToInt(Kernel::mostDimensions).min().orElse(Integer.MAX_VALUE);
      }

      @Override
      public boolean isDirectional() {
        return parts.stream().anyMatch(Kernel::isDirectional);
      }

      @Override
      public Expr evaluate(Gram gram, Parameters parameters) {
        return IntStream.range(0, parts.size())
            .mapToObj(
                i -> {
                  Expr part = parts.get(i).evaluate(gram, parameters.scope(Integer.toString(i)));
                  // The layer's variance already scales the first term.
                  return sum && i > 0 ? part.times(parameters.positive("weight" + i, 1)) : part;
                })
            .reduce(sum ? Expr::plus : Expr::times)
            .orElse(Expr.of(sum ? 0 : 1));
      }
    };
  }
}
