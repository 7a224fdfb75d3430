package dev.dkm.series.internal.state;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * An event that says nothing of how a series usually moves, and is taken out of it.
 *
 * @param place the point at which it came
 * @param lasting whether the level stayed there
 * @param logged whether its size is a logarithm
 */
public record Shock(int place, boolean lasting, boolean logged, double size) {

  /** A value, had it been raised so many times. */
  double applied(double value, int times) {
    return logged ? value * Math.exp(times * size) : value + times * size;
  }

  /** Their number, where outliers in a row count as one. */
  static long spells(List<Shock> shocks) {
    Set<Integer> outliers =
        shocks.stream()
            .filter(shock -> !shock.lasting)
            .map(Shock::place)
            .collect(Collectors.toSet());
    return shocks.stream()
        .filter(shock -> shock.lasting || !outliers.contains(shock.place - 1))
        .count();
  }
}
