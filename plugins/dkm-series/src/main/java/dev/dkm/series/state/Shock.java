package dev.dkm.series.state;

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
}
