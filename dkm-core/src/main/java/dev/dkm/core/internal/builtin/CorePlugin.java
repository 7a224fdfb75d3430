package dev.dkm.core.internal.builtin;

import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.InputLayer;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.Optimiser;
import dev.dkm.api.spi.Plugin;
import dev.dkm.api.spi.Recipe;
import dev.dkm.core.internal.network.Architecture;

/** The built-in kernels, likelihoods, optimisers and exact models. */
public final class CorePlugin implements Plugin {
  @Override
  public int apiVersion() {
    return API_VERSION;
  }

  @Override
  public void register(Extensions extensions) {
    Kernels.register(extensions);
    ColumnKernels.register(extensions);
    extensions.add(Likelihood.class, "gaussian", "Gaussian noise", settings -> new Gaussian());
    extensions.add(
        Likelihood.class,
        Architecture.VARYING_NOISE,
        "Gaussian noise that varies with the inputs",
        settings -> new VaryingGaussian());
    extensions.add(
        Likelihood.class,
        "student-t",
        "Heavy-tailed noise, for data with outliers",
        settings -> new StudentT());
    extensions.add(
        Likelihood.class,
        "bernoulli",
        "Two classes, with a logistic link",
        settings -> new Bernoulli());
    extensions.add(
        Likelihood.class, "poisson", "Counts, with a log link", settings -> new Poisson());
    extensions.add(
        Likelihood.class,
        "negative-binomial",
        "Counts that vary more than Poisson's",
        settings -> new NegativeBinomial());
    extensions.add(
        Likelihood.class,
        "gamma",
        "Positive values, with noise in proportion",
        settings -> new Gamma());
    extensions.add(Likelihood.class, "beta", "Shares between 0 and 1", settings -> new Beta());
    extensions.add(
        Likelihood.class,
        "ordinal",
        "Ordered classes, with learned cuts",
        settings -> new Ordinal());
    extensions.add(
        Likelihood.class,
        "censored-gaussian",
        "Gaussian noise, where some values are only bounds (lower, upper, below)",
        CensoredGaussian::of);
    extensions.add(
        Likelihood.class,
        "softmax",
        "Any number of classes (draws, smoothing)",
        settings ->
            new Softmax(
                settings.integer("draws", 16, 1, 1024), settings.number("smoothing", 0, 0, 0.5)));
    extensions.add(
        InputLayer.class,
        ExactLayers.INPUT,
        "Every training row as an inducing input (kernel)",
        ExactLayers::input);
    extensions.add(
        InputLayer.class,
        "warped-input",
        "Another input layer, on a learned monotone warp of each column (input)",
        WarpedInput::of);
    extensions.add(
        InputLayer.class,
        Architecture.FULL_RANK,
        "A kernel on warped columns, between all training rows (batch, rows, additive)",
        FullRankInput::of);
    extensions.add(
        Layer.class,
        ExactLayers.GRAM,
        "A learned Gram matrix on the training rows (nu)",
        ExactLayers::gram);
    extensions.add(
        Layer.class,
        "kernel",
        "A kernel with learned variance and bias (kernel, linear, bias, nugget, scaled)",
        KernelLayer::new);
    extensions.add(Optimiser.class, "adam", "Adam (beta1, beta2)", Adam::of);
    extensions.add(
        Optimiser.class,
        "muon",
        "Muon for convolutions' weights, and Adam for the rest (beta1, beta2, momentum, decay,"
            + " renormalise, linear)",
        Muon::of);
    extensions.add(
        Optimiser.class,
        "lbfgs",
        "L-BFGS with a line search, on all rows (history)",
        settings -> new Lbfgs(settings.integer("history", 8, 1, 100)));
    extensions.add(
        Recipe.class,
        "full-rank",
        "A GP on warped columns, solved on all rows",
        settings -> new FullRankRecipe());
    extensions.add(Recipe.class, "exact", "The exact DKM", settings -> new ExactRecipe("exact"));
    extensions.add(Recipe.class, "exact-gp", "The exact GP", settings -> new ExactRecipe("gp"));
    extensions.add(
        Recipe.class,
        "exact-deep-kernel",
        "The exact deep kernel",
        settings -> new ExactRecipe("deep-kernel"));
  }
}
