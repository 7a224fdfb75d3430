package dev.dkm.advice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FrontTest {

  /** Both the added volume and its mean come from sampling. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void itIsTheExpectedGainInHypervolume(int goals) {
    Random random = new Random(goals);
    List<double[]> points =
        Stream.generate(() -> random.doubles(goals, 0, 0.8).toArray()).limit(9).toList();
    double[] means = random.doubles(goals, 0.6, 0.9).toArray();
    double[] sds = random.doubles(goals, 0.05, 0.15).toArray();
    double sampled =
        DoubleStream.generate(
                () -> {
                  double[] row =
                      IntStream.range(0, goals)
                          .mapToDouble(m -> Math.max(0, means[m] + sds[m] * random.nextGaussian()))
                          .toArray();
                  double[] inside =
                      Arrays.stream(row).map(end -> end * random.nextDouble()).toArray();
                  return points.stream().anyMatch(point -> Front.covers(point, inside))
                      ? 0
                      : Arrays.stream(row).reduce(1, (a, b) -> a * b);
                })
            .limit(200_000)
            .average()
            .orElseThrow();
    Front front =
        Front.of(
                IntStream.range(0, goals).mapToObj(m -> new Goal(m, 1, 0)).toList(),
                new double[goals])
            .after(points);
    assertThat(Math.exp(front.logImprovement(means, sds)) / sampled).isCloseTo(1, within(0.03));
  }
}
