package dev.dkm.kernels.likelihood;

import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.Likelihood;

/** The built-in likelihoods; docs/kernels.md tabulates them. */
public final class Likelihoods {
  private Likelihoods() {}

  public static void register(Extensions extensions) {
    extensions.add(
        Likelihood.class,
        "gaussian",
        "Gaussian noise (rest)",
        settings -> new Gaussian(settings.number("rest", 0, -1, 1)));
    extensions.add(
        Likelihood.class,
        VaryingGaussian.ID,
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
  }
}
