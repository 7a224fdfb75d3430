package dev.dkm.kernels;

import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.Plugin;
import dev.dkm.kernels.kernel.Kernels;
import dev.dkm.kernels.likelihood.Likelihoods;
import dev.dkm.kernels.model.Models;

/** The built-in kernels, likelihoods and exact models. ServiceLoader finds this class. */
public final class KernelsPlugin implements Plugin {
  @Override
  public int apiVersion() {
    return API_VERSION;
  }

  @Override
  public void register(Extensions extensions) {
    Kernels.register(extensions);
    Likelihoods.register(extensions);
    Models.register(extensions);
  }
}
