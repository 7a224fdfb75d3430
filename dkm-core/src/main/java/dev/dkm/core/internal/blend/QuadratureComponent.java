package dev.dkm.core.internal.blend;

import dev.dkm.api.internal.LatentGrid;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.api.spi.learner.Component;

/** Any scalar likelihood, averaged over its Gaussian latent values. */
record QuadratureComponent(LatentGrid latent) implements Component {
  @Override
  public double mean() {
    return latent.average(ScalarLikelihood.Conditional::mean);
  }

  @Override
  public double variance() {
    return modelVariance() + latent.average(ScalarLikelihood.Conditional::variance);
  }

  @Override
  public double modelVariance() {
    double mean = mean();
    return latent.average(given -> Math.pow(given.mean() - mean, 2));
  }

  @Override
  public double cdf(double y) {
    return latent.cdf(y);
  }

  @Override
  public double logDensity(double y) {
    return latent.logDensity(y);
  }

  @Override
  public double meanAt(double deviations) {
    double f = latent.mean() + Math.sqrt(latent.variance()) * deviations;
    return latent.observations().stream()
        .mapToDouble(observation -> observation.weight() * observation.given(f).mean())
        .sum();
  }
}
