package dev.dkm.tables.fullrank;

import dev.dkm.api.math.Densities;
import dev.dkm.api.spi.learner.KernelMatrix;
import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * The likeliest softmax classifier under a GP prior: {@code f = K a} minimises {@code sum(w
 * loss(f)) + a'K a / (2 variance)}. Conjugate gradients run in the kernel's own inner product, so a
 * step takes one product with K and no factorisation.
 */
final class KernelLogistic {
  private static final int MOST_STEPS = 80;

  /** A step that gains less than this for each row ends the fit. */
  private static final double TOLERANCE = 2e-5;

  private static final double LEAST_VARIANCE = 1;
  private static final double MOST_VARIANCE = 2000;

  /** One row in so many judges the prior's variance. */
  private static final int HELD_OUT = 3;

  /** As {@link KernelMatrix#times}. */
  @FunctionalInterface
  interface Products {
    double[] times(double[] x, int columns);
  }

  private final Products kernel;
  private final double[] oneHot;
  private final int classes;
  private final double[] coefficients;
  private final double[] logits;

  KernelLogistic(Products kernel, double[] oneHot, int classes) {
    this.kernel = kernel;
    this.oneHot = oneHot;
    this.classes = classes;
    this.coefficients = new double[oneHot.length];
    this.logits = new double[oneHot.length];
  }

  /**
   * The prior's variance that suits some held-out rows best, once the logits are scaled to suit
   * them too.
   */
  double bestVariance(double[] weights) {
    double[] kept =
        IntStream.range(0, weights.length)
            .mapToDouble(i -> i % HELD_OUT == 0 ? 0 : weights[i])
            .toArray();
    double[] held =
        IntStream.range(0, weights.length).mapToDouble(i -> weights[i] - kept[i]).toArray();
    double best = LEAST_VARIANCE;
    double least = Double.POSITIVE_INFINITY;
    for (double variance = LEAST_VARIANCE; variance < MOST_VARIANCE; variance *= 4) {
      fit(kept, variance);
      double loss =
          DoubleStream.of(0.6, 0.75, 0.9, 1, 1.15, 1.35, 1.6, 2)
              .map(scale -> loss(held, scale))
              .min()
              .orElseThrow();
      if (loss >= least) {
        break;
      }
      best = variance;
      least = loss;
    }
    return best;
  }

  /** Goes on from the last fit, and returns a coefficient for each row and class. */
  double[] fit(double[] weights, double variance) {
    int size = logits.length;
    double[] gradient = new double[size];
    double[] direction = new double[size];
    double[] moved = new double[size];
    double[] last = new double[size];
    double[] p = new double[classes];
    double lastNorm = Double.POSITIVE_INFINITY;
    double enough = TOLERANCE * Arrays.stream(weights).sum();
    for (int step = 0, idle = 0; step < MOST_STEPS && idle < 3; step++) {
      for (int row = 0; row < weights.length; row++) {
        probabilities(row, moved, 0, p);
        for (int c = 0, at = row * classes; c < classes; c++, at++) {
          gradient[at] = weights[row] * (p[c] - oneHot[at]) + coefficients[at] / variance;
        }
      }
      double[] smoothed = kernel.times(gradient, classes);
      double norm = dot(gradient, smoothed);
      if (!(norm > 0)) {
        break;
      }
      double keep = Math.max(0, (norm - dot(gradient, last)) / lastNorm);
      for (int at = 0; at < size; at++) {
        direction[at] = keep * direction[at] - gradient[at];
        moved[at] = keep * moved[at] - smoothed[at];
      }
      double length = length(weights, variance, direction, moved);
      for (int at = 0; at < size; at++) {
        coefficients[at] += length * direction[at];
        logits[at] += length * moved[at];
      }
      idle = -length * dot(gradient, moved) / 2 < enough ? idle + 1 : 0;
      last = smoothed;
      lastNorm = norm;
    }
    return coefficients;
  }

  /** How far to go along a direction, by Newton's method inside a bracket. */
  private double length(double[] weights, double variance, double[] direction, double[] moved) {
    double priorSlope = dot(coefficients, moved) / variance;
    double priorBend = dot(direction, moved) / variance;
    double[] p = new double[classes];
    double length = 0;
    double low = 0;
    double high = Double.POSITIVE_INFINITY;
    for (int trial = 0; trial < 20; trial++) {
      double slope = priorSlope + length * priorBend;
      double bend = priorBend;
      for (int row = 0; row < weights.length; row++) {
        probabilities(row, moved, length, p);
        double mean = 0;
        double square = 0;
        for (int c = 0, at = row * classes; c < classes; c++, at++) {
          mean += p[c] * moved[at];
          square += p[c] * moved[at] * moved[at];
          slope -= weights[row] * oneHot[at] * moved[at];
        }
        slope += weights[row] * mean;
        bend += weights[row] * (square - mean * mean);
      }
      low = slope < 0 ? length : low;
      high = slope < 0 ? high : length;
      double next = length - slope / bend;
      if (Math.abs(next - length) <= 0.1 * length) {
        return next;
      }
      length = next > low && next < high ? next : (low + Math.min(high, 3 * low + 1)) / 2;
    }
    return low;
  }

  private double loss(double[] weights, double scale) {
    double[] p = new double[classes];
    double loss = 0;
    for (int row = 0; row < weights.length; row++) {
      probabilities(row, logits, scale - 1, p);
      for (int c = 0; c < classes; c++) {
        loss -= oneHot[row * classes + c] == 0 ? 0 : weights[row] * Math.log(p[c] + 1e-6);
      }
    }
    return loss;
  }

  private void probabilities(int row, double[] moved, double length, double[] into) {
    for (int c = 0; c < classes; c++) {
      into[c] = logits[row * classes + c] + length * moved[row * classes + c];
    }
    Densities.softmax(into);
  }

  static double dot(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += a[i] * b[i];
    }
    return sum;
  }
}
