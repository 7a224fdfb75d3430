package dev.dkm.api.spi;

import dev.dkm.api.spi.learner.Schema;
import java.util.List;

/** How observations arise from the latent function. */
public sealed interface Likelihood permits ScalarLikelihood, ClassLikelihood {
  /** The side columns that it reads. Each is 0 throughout unless the user names a column for it. */
  default List<SideColumn> sideColumns() {
    return List.of();
  }

  /** Whether the posterior has a closed form: see {@link ScalarLikelihood#conjugateNoise}. */
  default boolean isConjugate() {
    return this instanceof ScalarLikelihood scalar && scalar.conjugateNoise().isPresent();
  }

  /** Whether it is the one to use where the user names none. */
  default boolean isUsualFor(Schema schema) {
    return false;
  }
}
