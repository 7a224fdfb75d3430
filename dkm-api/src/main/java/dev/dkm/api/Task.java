package dev.dkm.api;

import java.util.Locale;

/** What a model predicts. */
public enum Task {
  /** One or more numbers. */
  REGRESSION,
  /** One of a set of labels. */
  CLASSIFICATION;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
