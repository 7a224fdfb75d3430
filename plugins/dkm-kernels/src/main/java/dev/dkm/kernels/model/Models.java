package dev.dkm.kernels.model;

import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.InputLayer;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.Recipe;
import dev.dkm.api.spi.learner.Learner;
import dev.dkm.api.spi.learner.NetworkLearner;

/** Offers this package's layers, recipes and learners. */
public final class Models {
  private Models() {}

  public static void register(Extensions extensions) {
    extensions.add(
        InputLayer.class,
        ExactLayers.INPUT,
        "Every training row as an inducing input (kernel)",
        ExactLayers::input);
    extensions.add(
        Layer.class,
        ExactLayers.GRAM,
        "A learned Gram matrix on the training rows (nu)",
        ExactLayers::gram);
    extensions.add(Recipe.class, "exact", "The exact DKM", settings -> new ExactRecipe("exact"));
    extensions.add(
        Recipe.class, ExactLearner.PRESET, "The exact GP", settings -> new ExactRecipe("gp"));
    extensions.add(
        Recipe.class,
        "exact-deep-kernel",
        "The exact deep kernel",
        settings -> new ExactRecipe("deep-kernel"));
    extensions.add(
        Learner.class,
        NetworkLearner.RECIPES,
        "The network of whichever recipe suits the data and options best",
        settings -> new RecipeLearner());
    extensions.add(
        Learner.class,
        ExactLearner.ID,
        "An exact GP, which joins the blend on up to about a hundred rows",
        settings -> new ExactLearner(settings.flag(ExactLearner.AVERAGE, false)));
  }
}
