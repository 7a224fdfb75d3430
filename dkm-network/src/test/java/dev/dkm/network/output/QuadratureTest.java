package dev.dkm.network.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QuadratureTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void eachRuleHasTheNormalsMoments(int axes) {
    Quadrature.Rule rule = Quadrature.rule(axes);
    double[] moments =
        IntStream.rangeClosed(0, 6)
            .mapToDouble(
                power ->
                    IntStream.range(0, rule.weights().columns())
                        .mapToDouble(
                            j ->
                                rule.weights().get(0, j)
                                    * Math.pow(rule.nodes().get(axes - 1, j), power))
                        .sum())
            .toArray();
    assertThat(moments).containsExactly(new double[] {1, 0, 1, 0, 3, 0, 15}, within(1e-12));
  }
}
