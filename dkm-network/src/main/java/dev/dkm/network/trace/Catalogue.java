package dev.dkm.network.trace;

import dev.dkm.api.spi.Factories;
import dev.dkm.api.spi.Given;
import dev.dkm.api.spi.Spec;
import java.util.Map;

/** The plugins' factories, as a network needs them. */
public interface Catalogue extends Factories {
  /** The values that a likelihood's spec gives its parameters. */
  Map<String, Given> givens(Spec likelihood);
}
