package dev.dkm.conv;

import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.learner.NetworkLearner;
import dev.dkm.api.spi.learner.Offer;
import dev.dkm.api.spi.learner.Problem;
import java.util.List;

/**
 * A recipe's model of images, whose members are calibrated together on their folds, and then each
 * take in all images.
 */
final class Refitting implements NetworkLearner {
  static final String ID = "refitted";

  @Override
  public List<Offer> offer(Problem problem) {
    return !problem.schema().spatial() || !problem.options().get(ConvPlugin.REFIT).orElse(false)
        ? List.of()
        : NetworkLearner.byRecipe(problem)
            .map(
                offer ->
                    Offer.of(
                        offer.candidate().withLearner(Spec.of(ID)),
                        offer.suitability() + 1,
                        RECIPES))
            .stream()
            .toList();
  }

  @Override
  public boolean keepsFolds() {
    return false;
  }
}
