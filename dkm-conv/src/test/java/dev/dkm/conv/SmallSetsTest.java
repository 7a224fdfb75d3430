package dev.dkm.conv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.primitives.Doubles;
import dev.dkm.api.Explanation;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Images;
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

class SmallSetsTest {
  private static final Shape SHAPE = Shape.image(6, 6, 1);

  /** Noise, with a bright corner in every other image. The first has the wrong label. */
  private static Images corners() {
    Random random = new Random(1);
    return new Images(
        SHAPE,
        IntStream.range(0, 48)
            .mapToObj(
                row -> {
                  byte[] pixels = new byte[36];
                  IntStream.range(0, 36)
                      .forEach(
                          at ->
                              pixels[at] =
                                  (byte)
                                      (random.nextInt(60)
                                          + (row % 2 == 0 && at / 6 < 2 && at % 6 < 2 ? 190 : 0)));
                  return new Images.Image(
                      "" + row, row % 2 == 0 && row > 0 ? "bright" : "dark", pixels);
                })
            .toList());
  }

  @Test
  void allImagesCalibrateAWrongLabelShowsAndTheModelLooksAtTheCorner() throws IOException {
    Images images = corners();
    Model model =
        Dkm.create()
            .load(
                new ByteArrayInputStream(
                    Samples.bytes(
                        Dkm.create()
                            .fit(
                                images,
                                Options.DEFAULTS
                                    .with(Option.STEPS, 25)
                                    .with(ConvPlugin.WIDTHS, List.of(12))))));
    assertThat(model.info().validation().orElseThrow().rows()).isEqualTo(48);
    assertThat(model.info().doubtedRows()).startsWith(0);
    Explanation found = model.explain(images.select(2)).get(0);
    double[] effects = found.effects().row(0);
    assertThat(found.inputs().get(Doubles.indexOf(effects, Doubles.max(effects))))
        .matches("r[12]c[12]");
    assertThat(found.baselines().get(0, 0) + Arrays.stream(effects).sum())
        .isCloseTo(model.predict(images.select(2)).probabilities(0)[0], within(1e-6));
  }

  @Test
  void anotherShapeIsPaddedUnlessTheModelStretches() {
    byte[] stripe = new byte[18];
    Arrays.fill(stripe, 6, 12, (byte) 200);
    Images wide = new Images(Shape.image(3, 6, 1), List.of(new Images.Image("", "", stripe)));
    assertThat(
            IntStream.range(0, 6).map(y -> wide.convert(SHAPE, false).get(0).pixels()[6 * y] & 255))
        .containsExactly(29, 0, 200, 0, 29, 29);
    for (boolean stretch : List.of(false, true)) {
      Options brief =
          Options.DEFAULTS
              .with(Option.STEPS, 2)
              .with(Option.FOLDS, 1)
              .with(ConvPlugin.WIDTHS, List.of(8));
      Model model = Dkm.create().fit(corners(), stretch ? brief.with(Option.STRETCH, true) : brief);
      assertThat(model.predict(wide).probabilities(0))
          .isEqualTo(model.predict(wide.convert(SHAPE, stretch)).probabilities(0));
      assertThat(model.info().reading().get(Option.STRETCH)).contains(stretch);
    }
  }
}
