package dev.dkm.examples.service;

import dev.dkm.api.Estimate;
import dev.dkm.api.Model;
import dev.dkm.api.ModelInfo;
import dev.dkm.core.Dkm;
import java.nio.file.Path;

/** A service that loads a model once and answers from any thread. Its build excludes ND4J. */
public final class StrengthService {
  private final Model model;

  /** Loads the model. Requests bring their own threads, so the library needs only one. */
  public StrengthService(Path file) {
    model = Dkm.builder().threads(1).build().load(file);
  }

  /** The prediction for one mix, whose values are in the order of {@link ModelInfo#inputs}. */
  public Estimate strength(double... mix) {
    return model.predict(mix).estimate(0);
  }
}
