package dev.dkm.network.probe;

import dev.dkm.engine.Workers;
import dev.dkm.network.trace.Catalogue;

/** What a {@link Rig} runs on. */
public interface Bench extends Catalogue {
  Workers workers();
}
