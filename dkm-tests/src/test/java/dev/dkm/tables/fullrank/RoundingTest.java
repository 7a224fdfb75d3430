package dev.dkm.tables.fullrank;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.learner.Network;
import dev.dkm.core.Dkm;
import dev.dkm.samples.Samples;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoundingTest {
  private static final Dkm DKM = Dkm.create();
  private static final Options FULL_RANK =
      Options.DEFAULTS
          .with(Option.MODEL, "full-rank")
          .with(Option.FOLDS, 1)
          .with(Option.STEPS, 40)
          .with(Option.BATCH, 96);

  @ParameterizedTest
  @CsvSource({"0.3,true", "0,false"})
  void float32IsUsedOnlyWhereTheNoiseHidesIt(double noise, boolean rounded) {
    Random random = new Random(0);
    Model model =
        DKM.fit(
            Samples.table(
                Samples.inputs(1600, 2, 1),
                x -> Math.sin(x[0]) + x[1] + noise * random.nextGaussian()),
            FULL_RANK);
    assertThat(model.parameters(0).containsKey(Network.FLOAT32)).isEqualTo(rounded);
    Table test = Samples.table(Samples.inputs(200, 2, 2), x -> Math.sin(x[0]) + x[1]);
    assertThat(model.evaluate(test).get("mae")).isLessThan(rounded ? 0.07 : 0.01);
    assertThat(Samples.answers(model, test.select(150)))
        .containsExactly(Samples.answers(model, test).get(150));
  }
}
