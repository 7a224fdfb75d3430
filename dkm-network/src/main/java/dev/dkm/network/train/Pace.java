package dev.dkm.network.train;

import java.util.Collections;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/**
 * The steps in each equal part of a stage's schedule. A timed run sets each part's as it gets
 * there, so it ends on time on an unsteady machine, and the list repeats it.
 */
public record Pace(List<Integer> parts) {
  private static final int TIMED_PARTS = 10;

  public static Pace even(int steps) {
    return new Pace(spread(steps, TIMED_PARTS));
  }

  /** The parts for a candidate's steps; none if it has none. */
  public static List<Integer> partsOf(long steps) {
    return steps == 0 ? List.of() : even((int) steps).parts();
  }

  public long steps() {
    return parts.stream().mapToLong(part -> part).sum();
  }

  /** How far through the schedule the middle of a step is, from 0 to 1. */
  public double done(long step) {
    int part = 0;
    long within = step;
    while (within >= parts.get(part)) {
      within -= parts.get(part++);
    }
    return (part + (within + 0.5) / parts.get(part)) / parts.size();
  }

  /** If a part starts at this step, this pace with so many steps left; otherwise this pace. */
  public Pace leaving(long step, IntSupplier left) {
    long start = 0;
    for (int part = 0; part < parts.size(); start += parts.get(part++)) {
      if (start == step) {
        return new Pace(
            Stream.concat(
                    parts.stream().limit(part),
                    spread(left.getAsInt(), parts.size() - part).stream())
                .toList());
      }
    }
    return this;
  }

  private static List<Integer> spread(int steps, int parts) {
    return Collections.nCopies(parts, Math.max(1, Math.round((float) steps / parts)));
  }
}
