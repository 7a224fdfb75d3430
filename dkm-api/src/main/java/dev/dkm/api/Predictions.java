package dev.dkm.api;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** A prediction for each row, in input order. Only the library implements it. */
public interface Predictions {
  /** The number of rows. */
  int rows();

  /** A regression's first target. */
  default Estimate estimate(int row) {
    return estimate(row, 0);
  }

  /** A regression's target, by its index in {@link ModelInfo#targets}. */
  Estimate estimate(int row, int target);

  /** A classifier's most probable label, or that which {@link Option#THRESHOLD} gives. */
  String label(int row);

  /** A classifier's likeliest labels, the likeliest first; all of them if it has fewer. */
  List<String> top(int row, int count);

  /** A classifier's probabilities, in the order of {@link ModelInfo#classes}. */
  double[] probabilities(int row);

  /**
   * What a classifier would learn from a row's label, in nats: the entropy of its mean
   * probabilities, less their mean entropy over members and latent values. A model with neither
   * kind of doubt gives the entropy itself.
   */
  double information(int row);

  /**
   * What is unusual in a table's row: {@code outside:COLUMN}, {@code unseen:COLUMN} or {@code
   * gap:COLUMN}.
   */
  List<String> flags(int row);

  /** The row's own label, if the data has one. */
  Optional<String> actualLabel(int row);

  /** The row's own target value, if the data has one. */
  OptionalDouble actual(int row, int target);
}
