package dev.dkm.core.internal.blend;

import dev.dkm.api.spi.learner.Component;
import java.util.List;

/** Turns the votes on one row, a list for each part of a model, into a calibrated prediction. */
public interface Combiner {

  /**
   * A blend if its parts have weights, given for each target; otherwise an ensemble of one kind.
   */
  static Combiner of(List<double[]> weights, List<Calibration> calibrations) {
    return weights.isEmpty() ? new EqualParts(calibrations) : new Blend(weights, calibrations);
  }

  /** The equal parts of a target's distribution. */
  List<Component> components(List<List<Vote>> votes, int target);

  double[] probabilities(List<List<Vote>> votes, int classes);
}
