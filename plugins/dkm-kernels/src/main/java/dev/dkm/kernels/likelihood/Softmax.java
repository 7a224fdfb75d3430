package dev.dkm.kernels.likelihood;

import dev.dkm.api.Task;
import dev.dkm.api.math.Densities;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Shape;
import dev.dkm.api.math.Sums;
import dev.dkm.api.math.Windows;
import dev.dkm.api.spi.ClassLikelihood;
import dev.dkm.api.spi.LayerContext;
import dev.dkm.api.spi.learner.Schema;
import java.util.Random;
import java.util.stream.DoubleStream;

/**
 * Softmax, averaged over Monte Carlo draws of the latent values.
 *
 * @param smoothing the share of each label that training spreads over all classes
 */
record Softmax(int draws, double smoothing) implements ClassLikelihood {
  private static final int PREDICTION_PAIRS = 32;

  /** java.util.Random's algorithm is specified, so these are the same on every JDK. */
  private static final double[] FIXED =
      DoubleStream.generate(new Random(1)::nextGaussian).limit(1 << 15).toArray();

  @Override
  public Expr expectedLogProbability(Expr oneHot, Expr mean, Expr variance, LayerContext context) {
    Expr noise = context.noise("draws", Shape.image(draws, 1, mean.columns()));
    Expr f =
        Windows.spread(mean, draws, 1)
            .plus(noise.times(Windows.spread(variance.max(1e-12).sqrt(), draws, 1)));
    return Sums.perRow(mean.times(oneHot.times(1 - smoothing).plus(smoothing / mean.columns())))
        .minus(Windows.pool(Sums.logSumExpPerRow(f)));
  }

  @Override
  public double[] probabilities(double[] mean, double variance) {
    double[] average = new double[mean.length];
    double[] f = new double[mean.length];
    for (int draw = 0; draw < 2 * PREDICTION_PAIRS; draw++) {
      double sd = Math.sqrt(variance) * (draw % 2 == 0 ? 1 : -1);
      for (int c = 0; c < f.length; c++) {
        f[c] = mean[c] + sd * FIXED[(c * PREDICTION_PAIRS + draw / 2) % FIXED.length];
      }
      Densities.softmax(f);
      for (int c = 0; c < f.length; c++) {
        average[c] += f[c] / (2 * PREDICTION_PAIRS);
      }
    }
    return average;
  }

  @Override
  public boolean isUsualFor(Schema schema) {
    return schema.task() == Task.CLASSIFICATION && !Bernoulli.takes(schema);
  }
}
