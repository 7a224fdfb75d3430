package dev.dkm.kernels;

import dev.dkm.api.math.Densities;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.math.Sums;
import dev.dkm.engine.Program;
import dev.dkm.engine.graph.Gradients;
import dev.dkm.engine.graph.ScalarFormula;
import dev.dkm.network.probe.Rig;
import dev.dkm.samples.Samples;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.apache.commons.numbers.gamma.Erfc;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class FunctionsTest {
  private static final double[] X = {-37, -8.5, -2, -0.3, -1e-9, 0, 0.7, 3, 9, 25};

  private static double bell(double x) {
    return Math.exp(-x * x / 2) / Math.sqrt(2 * Math.PI);
  }

  static Stream<Arguments> functions() {
    DoubleUnaryOperator cdf = Densities::normalCdf;
    return Stream.of(
        of("sin", Expr::sin, Math::sin, Math::cos),
        of("cos", Expr::cos, Math::cos, x -> -Math.sin(x)),
        of("tanh", Expr::tanh, Math::tanh, x -> Math.pow(Math.cosh(x), -2)),
        of(
            "erf",
            Expr::erf,
            x -> 1 - Erfc.value(x),
            x -> 2 * Math.exp(-x * x) / Math.sqrt(Math.PI)),
        of(
            "logNormalCdf",
            Expr::logNormalCdf,
            cdf.andThen(Math::log),
            x -> bell(x) / cdf.applyAsDouble(x)),
        of("min", x -> x.min(x.times(2).minus(1)), x -> Math.min(x, 2 * x - 1), x -> x < 1 ? 2 : 1),
        of(
            "select",
            x ->
                x.select(
                    x.square(),
                    x.minus(1).negate().log().withDerivative(x, x.min(0.5).minus(1).reciprocal())),
            x -> x > 0 ? x * x : Math.log(1 - x),
            x -> x > 0 ? 2 * x : 1 / (x - 1)));
  }

  private static Arguments of(
      String name,
      UnaryOperator<Expr> formula,
      DoubleUnaryOperator value,
      DoubleUnaryOperator slope) {
    return Arguments.of(name, formula, value, slope);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("functions")
  void valuesAndGradientsAreRight(
      String name,
      UnaryOperator<Expr> formula,
      DoubleUnaryOperator value,
      DoubleUnaryOperator slope) {
    Expr x = Expr.of(Matrix.of(X));
    double[] expected = DoubleStream.of(X).map(value).toArray();
    Samples.assertClose(Rig.constant(formula.apply(x)).toArray(), expected, 1e-13, name);
    Samples.assertClose(
        Rig.constant(Gradients.of(Sums.total(formula.apply(x)), List.of(x)).get(0)).toArray(),
        DoubleStream.of(X).map(slope).toArray(),
        1e-12,
        name);
    Expr one = Program.input("x", Shape.SCALAR);
    ScalarFormula scalar = new ScalarFormula(formula.apply(one), List.of(one), leaf -> 0);
    Samples.assertClose(DoubleStream.of(X).map(scalar::at).toArray(), expected, 1e-13, name);
  }
}
