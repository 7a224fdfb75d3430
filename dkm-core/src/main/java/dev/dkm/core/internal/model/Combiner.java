package dev.dkm.core.internal.model;

import java.util.List;

/** Turns the votes on one row, a list for each part of a model, into a calibrated prediction. */
interface Combiner {
  /** The equal parts of a target's distribution. */
  List<Component> components(List<List<Vote>> votes, int target);

  double[] probabilities(List<List<Vote>> votes, int classes);
}
