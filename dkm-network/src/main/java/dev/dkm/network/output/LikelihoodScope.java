package dev.dkm.network.output;

import dev.dkm.api.InputException;
import dev.dkm.api.internal.Prefixes;
import dev.dkm.api.math.Expr;
import dev.dkm.api.spi.Latent;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.api.spi.SideColumn;
import dev.dkm.network.trace.LayerScope;
import dev.dkm.network.trace.Trace;
import java.util.Map;
import java.util.function.Function;

/** A likelihood's view of the network for one target, and of each row beyond y and f. */
final class LikelihoodScope extends LayerScope {
  private final Trace trace;
  private final Likelihood likelihood;
  private final Map<String, Double> starts;
  private final Function<SideColumn, Expr> columns;
  private final Map<String, Latent> latents;

  LikelihoodScope(
      Trace trace,
      Likelihood likelihood,
      String prefix,
      Map<String, Double> starts,
      Function<SideColumn, Expr> columns,
      Map<String, Latent> latents) {
    super(trace, prefix);
    this.trace = trace;
    this.likelihood = likelihood;
    this.starts = starts;
    this.columns = columns;
    this.latents = latents;
  }

  @Override
  protected double start(String name, int entry, double initial) {
    return starts.getOrDefault(name + "[" + entry + "]", starts.getOrDefault(name, initial));
  }

  @Override
  public int classes() {

    return likelihood instanceof ScalarLikelihood scalar && !scalar.support().isClass()
        ? 0
        : schema().outputs();
  }

  @Override
  public Expr column(SideColumn column) {
    return columns.apply(column);
  }

  @Override
  public Latent latent(String name) {
    Latent latent = latents.get(name);
    if (latent == null) {
      throw new InputException(
          "The likelihood reads the latent function '%s'; list it in latents(), after the first.",
          name);
    }
    return latent;
  }

  @Override
  public LayerScope scope(String name) {
    return new LikelihoodScope(
        trace,
        likelihood,
        prefix() + name + "/",
        Prefixes.strip(name + "/", starts),
        columns,
        latents);
  }
}
