package dev.dkm.core.internal.train;

import static dev.dkm.samples.Samples.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.learner.Offer;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.Rules;
import dev.dkm.core.internal.preprocess.TrainingData;
import dev.dkm.engine.Workers;
import dev.dkm.samples.Samples;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PlannerTest {
  private static final Registry REGISTRY =
      Guesser.registry(
          Guesser.of("eager", 0),
          new Guesser("shy", 0, Offer.IF_NAMED, Set.of()),
          new Guesser("bossy", 0, Offer.SPECIALIST, Set.of("recipe", "eager")));
  private static final Options Y = Options.target("y");

  @Test
  void volunteersJoinInOrderUnlessAnotherReplacesThem() {
    assertThat(models(Y)).containsExactly("bossy", "full-rank");
  }

  @Test
  void namedLearnersJoinWhateverTheOthersSay() {
    assertThat(models(Y.with(Option.LEARNERS, List.of("shy", "eager", "bossy"))))
        .containsExactly("bossy", "eager", "shy");
  }

  @Test
  void aNamedModelIsAloneAndOptionsThatShapeLayersPassOverLearnersWithoutThem() {
    assertThat(models(Y.with(Option.MODEL, "shy"))).containsExactly("shy");
    assertThat(models(Y.with(Option.LAYERS, 1))).containsExactly("deep-kernel");
  }

  @Test
  void aKernelReachesTheFullRankPart() {
    Lineup lineup =
        planner(Samples.wave(200, 1), Y)
            .lineup(150, true, Y.with(Option.KERNEL, Spec.of("matern12")));
    assertThat(lineup.candidates().get(1).candidate().plan().orElseThrow().input().settings())
        .containsEntry("kernel", Spec.of("matern12"));
  }

  @Test
  void choicesThatCannotBeMetNameTheRemedy() {
    assertRefused(
        () -> models(Y.with(Option.LEARNERS, List.of("nobody"))),
        "no learner 'nobody'",
        "full-rank");
    assertRefused(
        () -> models(Y.with(Option.MODEL, "nobody")), "no model 'nobody'", "shy", "deep-kernel");
    assertRefused(
        () -> models(Y.with(Option.LEARNERS, List.of("shy")).with(Option.MODEL, "gp")),
        "--learners",
        "drop");
    assertRefused(
        () ->
            planner(Samples.wave(200, 1), Y)
                .lineup(200, false, Y.with(Option.LEARNERS, List.of("shy", "eager"))),
        "held-out rows",
        "name one");
    assertRefused(
        () ->
            planner(Samples.sectors(200, 2, 1), Y)
                .lineup(150, true, Y.with(Option.LEARNERS, List.of("shy"))),
        "'shy' does not take",
        "bernoulli");
  }

  private static List<String> models(Options options) {
    return planner(Samples.wave(200, 1), options).lineup(150, true, options).candidates().stream()
        .map(part -> part.candidate().model())
        .toList();
  }

  private static Planner planner(Table data, Options options) {
    Encoder encoder =
        TrainingData.of(REGISTRY, data, options, Rules.current(REGISTRY), Listener.SILENT)
            .encoder();
    return new Planner(
        REGISTRY, Workers.SERIAL, encoder, encoder.encode(data, Listener.SILENT), Optional.empty());
  }
}
