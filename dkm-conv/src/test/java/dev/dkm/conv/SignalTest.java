package dev.dkm.conv;

import static dev.dkm.samples.Samples.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.Explanation;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Images;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Shape;
import dev.dkm.core.Dkm;
import dev.dkm.samples.Samples;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SignalTest {
  private static final Dkm DKM = Dkm.create();
  private static final int LENGTH = 30;

  /** A bump of some width, anywhere on a wandering level. */
  private static double[] bump(double width, Random random) {
    double centre = random.nextDouble(8, 22);
    double level = 3 * random.nextGaussian();
    return IntStream.range(0, LENGTH)
        .mapToDouble(j -> level + Math.exp(-Math.pow((j - centre) / width, 2)))
        .toArray();
  }

  private static Table bumps(int rows, int seed) {
    Random random = new Random(seed);
    double[] widths = random.doubles(rows, 1.5, 4).toArray();
    return Table.of(
            Arrays.stream(widths).mapToObj(width -> bump(width, random)).toArray(double[][]::new),
            widths)
        .with(
            Column.of(
                "site",
                IntStream.range(0, rows).mapToObj(i -> "s" + i % 2).toArray(String[]::new)));
  }

  @Test
  void aRunOfCorrelatedColumnsIsFoundAndItsModelAnswersEverything() throws IOException {
    Model fitted = DKM.fit(bumps(100, 1), Options.target("y").with(Option.STEPS, 60));
    Model model = DKM.load(new ByteArrayInputStream(Samples.bytes(fitted)));
    Table test = bumps(60, 2);
    assertThat(model.info().parts().get(0).model()).isEqualTo("signal");
    assertThat(model.info().parts().get(0).share()).isGreaterThan(0.5);
    assertThat(model.evaluate(test).get("r2")).isGreaterThan(0.9);
    Table two = test.select(0, 1);
    assertThat(model.predictJoint(two).covariances().get(0).get(0, 0)).isPositive();
    assertThat(model.grams(two, 0)).hasSize(3);
    Explanation found = model.explain(test.select(0)).get(0);
    assertThat(found.baselines().get(0, 0) + Arrays.stream(found.effects().row(0)).sum())
        .isCloseTo(model.predict(two).estimate(0).mean(), within(1e-9));
  }

  @Test
  void curvesCanBeNamedAndUnrelatedColumnsAreNone() {
    Table noise = Samples.table(Samples.inputs(30, LENGTH, 1), x -> x[0]);
    Options brief = Options.DEFAULTS.with(Option.STEPS, 2).with(Option.FOLDS, 1);
    assertRefused(() -> DKM.fit(noise, brief.with(Option.MODEL, "signal")), "signal");
    assertThat(
            DKM.fit(noise, brief.with(ConvPlugin.SIGNAL, List.of("x1*", "x3:x8")))
                .info()
                .layers()
                .get(0)
                .settings())
        .containsEntry("curves", "0:2:9 10:9:1 2:6:1");
    assertRefused(() -> DKM.fit(noise, brief.with(ConvPlugin.SIGNAL, List.of("nm*"))), "'nm*'");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anArrayHasItsChannelsOnEitherSide(boolean timeFirst) {
    Random random = new Random(1);
    Images arrays =
        new Images(
            timeFirst ? Shape.image(LENGTH, 2, 1) : Shape.image(2, LENGTH, 1),
            IntStream.range(0, 140)
                .mapToObj(
                    row -> {
                      double[][] channels = {bump(3, random), bump(row % 2 == 0 ? 1.5 : 4, random)};
                      float[] fine = new float[2 * LENGTH];
                      IntStream.range(0, fine.length)
                          .forEach(
                              at ->
                                  fine[at] =
                                      (float)
                                          (timeFirst
                                              ? channels[at % 2][at / 2]
                                              : channels[at / LENGTH][at % LENGTH]));
                      return new Images.Image(
                          "", row % 2 == 0 ? "narrow" : "wide", new byte[fine.length], fine);
                    })
                .toList());
    Model model =
        DKM.fit(
            arrays.select(IntStream.range(0, 100).toArray()),
            Options.DEFAULTS.with(Option.STEPS, 80).with(Option.FOLDS, 1));
    assertThat(model.info().model()).isEqualTo("signal");
    assertThat(model.evaluate(arrays.select(IntStream.range(100, 140).toArray())).get("accuracy"))
        .isGreaterThan(0.9);
  }
}
