package dev.dkm.spark.internal;

import dev.dkm.core.internal.model.Assignment;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.engine.Workers;
import dev.dkm.files.format.CandidateEntry;
import dev.dkm.files.format.EncoderEntry;
import java.util.Map;

/** A candidate in enough detail for another process to build it, as JSON holds it. */
record Fitting(EncoderEntry encoder, CandidateEntry candidate, Map<String, Object> options) {
  Assignment assignment() {
    Registry registry = Host.registry().with(options);
    return Assignment.of(
        candidate, Encoder.of(encoder, registry).schema(), registry, Workers.SERIAL);
  }
}
