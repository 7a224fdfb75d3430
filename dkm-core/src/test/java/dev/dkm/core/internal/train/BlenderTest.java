package dev.dkm.core.internal.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.ModelInfo;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Scores;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.engine.Workers;
import dev.dkm.samples.Samples;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BlenderTest {
  private static final Table DATA = Samples.wave(400, 1);

  @Test
  void anyNumberOfLearnersShareByTheirErrorsAndAUselessOneIsDropped() {
    Model model =
        fit(
            Guesser.of("a", 0.3),
            Guesser.of("b", 0.3),
            Guesser.of("c", 0.3),
            Guesser.of("useless", 3));
    assertThat(model.info().parts())
        .extracting(ModelInfo.Part::model)
        .containsExactly("a", "b", "c");
    assertThat(model.info().parts())
        .allSatisfy(part -> assertThat(part.share()).isBetween(0.25, 0.42));
    Scores scores = model.evaluate(Samples.wave(2000, 2));
    // Three independent errors of 0.3 average to 0.17, beside the noise of 0.1.
    assertThat(scores.get("rmse")).isCloseTo(0.2, within(0.015));
    assertThat(scores.get("coverage90")).isBetween(0.86, 0.94);
  }

  @Test
  void aPartIsTrainedAgainOnAllRows() {
    Model model = fit(Guesser.of("a", 0.1));
    assertThat(model.info().members()).isEqualTo(1);
    assertThat(model.parameters(0).get("rows").get(0, 0)).isEqualTo(DATA.rows());
  }

  @Test
  void manyEqualLearnersAreNotDroppedForTheirSmallShares() {
    Model model =
        fit(IntStream.range(0, 12).mapToObj(i -> Guesser.of("g" + i, 0.3)).toArray(Guesser[]::new));
    assertThat(model.info().parts()).hasSizeGreaterThan(8);
  }

  @Test
  void thePartWithTheUsersKernelStaysBesideABetterLearner() {
    Registry registry = Guesser.registry(Guesser.of("a", 0));
    Model model =
        new Fit(
                registry,
                Workers.SERIAL,
                DATA,
                Options.target("y")
                    .with(Option.KERNEL, Spec.parse("linear[x3]"))
                    .with(Option.LEARNERS, List.of("a", "full-rank"))
                    .with(Option.STEPS, 3),
                Listener.SILENT)
            .start();
    assertThat(model.info().parts())
        .extracting(ModelInfo.Part::model)
        .containsExactly("a", "full-rank");
    assertThat(model.hyperparameters(1)).containsKey("linear[x3].variance");
  }

  private static Model fit(Guesser... learners) {
    return new Fit(
            Guesser.registry(learners),
            Workers.SERIAL,
            DATA,
            Options.target("y")
                .with(Option.LEARNERS, Stream.of(learners).map(Guesser::id).toList()),
            Listener.SILENT)
        .start();
  }
}
