package dev.dkm.testkit;

import java.util.Optional;

/**
 * The outcome of one check on one extension.
 *
 * @param extension its kind and id
 * @param problem what is wrong, with a small counter-example; empty if the check passed
 */
public record Finding(String extension, String check, Optional<String> problem) {
  @Override
  public String toString() {
    return (problem.isEmpty() ? "ok    " : "FAIL  ")
        + extension
        + ": "
        + check
        + problem.map(text -> "\n      " + text).orElse("");
  }
}
