package dev.dkm.examples.plugin;

import dev.dkm.api.Option;
import dev.dkm.api.spi.ColumnKernel;
import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.Kernel;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.Plugin;
import dev.dkm.api.spi.learner.Learner;

/**
 * Two kernels, a likelihood, a layer, a learner and an option, written on dkm-api alone as an
 * outsider would.
 */
public final class ExamplePlugin implements Plugin {
  /** Sets {@code --cosine-power}, and {@code cosinePower} in a config file. */
  public static final Option<Double> POWER =
      Option.number(
          "cosinePower", "P", "Fixes the cosine layer's power, which is otherwise learned.", 0, 1);

  @Override
  public int apiVersion() {
    return API_VERSION;
  }

  @Override
  public void register(Extensions extensions) {
    extensions.add(
        Kernel.class,
        "cauchy",
        "Heavy-tailed, with a learned length scale",
        settings -> new Cauchy());
    extensions.add(
        Likelihood.class, "logistic", "Noise with exponential tails", settings -> new Logistic());
    extensions.add(
        Layer.class,
        "cosine",
        "Moves each point a learned part of the way to unit length",
        settings -> new Cosine(settings.option(POWER)));
    extensions.add(
        ColumnKernel.class,
        "kmers",
        "A spectrum kernel on strings (k)",
        settings -> new Kmers(settings.integer("k", 3, 1, 64)));
    extensions.add(
        Learner.class, BoostedTrees.ID, "Small boosted trees", settings -> new BoostedTrees());
    extensions.add(POWER);
  }
}
