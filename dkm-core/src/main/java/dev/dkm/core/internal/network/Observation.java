package dev.dkm.core.internal.network;

import dev.dkm.api.InputException;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.core.internal.graph.ScalarFormula;
import java.util.Map;

/** A trained scalar likelihood. Threads may share it. */
public record Observation(
    ScalarLikelihood likelihood, ScalarFormula density, Map<String, Double> learned) {
  public ScalarLikelihood.Conditional given(double f) {
    return likelihood.given(
        f,
        name -> {
          Double value = learned.get(name);
          if (value == null) {
            throw new InputException(
                "The likelihood asks for '%s', but its density declares only %s.",
                name, learned.keySet());
          }
          return value;
        });
  }

  public double logDensity(double y, double f) {
    return density.at(y, f);
  }
}
