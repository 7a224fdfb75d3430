package dev.dkm.core.internal.blend;

import dev.dkm.api.spi.learner.Component;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** An ensemble of one kind: the mixture of its members' calibrated distributions. */
record EqualParts(List<Calibration> calibrations) implements Combiner {

  @Override
  public List<Component> components(List<List<Vote>> votes, int target) {
    List<Vote> all = votes.get(0);
    double centre = Vote.mean(all, target);
    double disagreement = 0;
    for (Vote vote : all) {
      disagreement += Math.pow(vote.mean(target) - centre, 2) / all.size();
    }
    List<Component> parts = new ArrayList<>();
    for (Vote vote : all) {
      parts.add(calibrations.get(target).component(vote, target, disagreement));
    }
    return parts;
  }

  @Override
  public double[] probabilities(List<List<Vote>> votes, int classes) {
    List<Vote> all = votes.get(0);
    double[] average = new double[classes];
    for (Vote vote : all) {
      double[] p = calibrations.get(0).temper(vote.probabilities());
      Arrays.setAll(average, c -> average[c] + p[c] / all.size());
    }
    return average;
  }
}
