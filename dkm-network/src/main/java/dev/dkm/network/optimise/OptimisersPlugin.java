package dev.dkm.network.optimise;

import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.Optimiser;
import dev.dkm.api.spi.Plugin;

/** The built-in optimisers. ServiceLoader finds this class. */
public final class OptimisersPlugin implements Plugin {
  @Override
  public int apiVersion() {
    return API_VERSION;
  }

  @Override
  public void register(Extensions extensions) {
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
  }
}
