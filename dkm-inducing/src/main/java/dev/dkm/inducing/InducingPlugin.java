package dev.dkm.inducing;

import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.InducingSelector;
import dev.dkm.api.spi.InputLayer;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.Plugin;
import dev.dkm.api.spi.Recipe;
import dev.dkm.api.spi.learner.Learner;

/** Inducing-point layers, selectors and recipes. ServiceLoader finds this class. */
public final class InducingPlugin implements Plugin {
  @Override
  public int apiVersion() {
    return API_VERSION;
  }

  @Override
  public void register(Extensions extensions) {
    extensions.add(
        InputLayer.class,
        "dense-input",
        "Learned inducing inputs, and a scale for each column (inducing, selector, kernel)",
        DenseInput::new);
    extensions.add(
        Layer.class,
        "gram",
        "A learned Gram matrix on the inducing points (nu, stochastic, taylor, dataGain,"
            + " standardise)",
        GramLayer::new);
    extensions.add(
        Layer.class,
        "standardise",
        "Gives each whitened feature unit variance and a learned mean (scale)",
        settings -> new Standardise(settings.number("scale", 1, 1e-6, 1e6)));
    extensions.add(
        InducingSelector.class, "random", "Distinct rows at random", settings -> Selectors::random);
    extensions.add(
        InducingSelector.class,
        "kmeans",
        "k-means++ seeding: far rows are likelier",
        settings -> Selectors::kMeans);
    extensions.add(
        InducingSelector.class,
        "greedy-variance",
        "Each row where a GP on the earlier ones is least sure",
        settings -> Selectors::greedyVariance);
    extensions.add(
        Recipe.class, "sparse", "The inducing-point DKM", settings -> new SparseRecipe("sparse"));
    extensions.add(
        Recipe.class,
        "warped",
        "The inducing-point DKM on warped columns",
        settings -> new WarpedRecipe(new SparseRecipe("sparse")));
    extensions.add(
        Recipe.class,
        "warped-gp",
        "The inducing-point GP on warped columns",
        settings -> new WarpedRecipe(new SparseRecipe("gp")));
    extensions.add(
        Recipe.class, "sparse-gp", "The inducing-point GP", settings -> new SparseRecipe("gp"));
    extensions.add(
        Recipe.class,
        "sparse-deep-kernel",
        "The inducing-point deep kernel",
        settings -> new SparseRecipe("deep-kernel"));
    extensions.add(
        Learner.class,
        InducingLearner.DKM,
        "The inducing-point DKM, sized for a blend",
        settings -> new InducingLearner(InducingLearner.DKM));
    extensions.add(
        Learner.class,
        InducingLearner.GP,
        "The inducing-point GP, where the full-rank one cannot stand in; it also models the noise",
        settings -> new InducingLearner(InducingLearner.GP));
  }
}
