package dev.dkm.network.probe;

import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Optimiser;
import dev.dkm.engine.Pass;
import dev.dkm.network.train.Loss;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** A {@link Rig}'s loss, as a function of its parameters in one vector. */
public final class RigLoss implements Optimiser.Objective {
  private static final double STEP = 1e-6;

  private final Loss loss;

  RigLoss(Loss loss) {
    this.loss = loss;
  }

  /** The rig's parameters. */
  public double[] point() {
    return loss.point();
  }

  /** Sets the rig's parameters. */
  public void store(double[] point) {
    loss.store(point);
  }

  /** Those of the streamed products and convolutions, for each example. */
  public double multiplyAdds() {
    return loss.program().passes().stream().mapToDouble(Pass::multiplyAdds).sum();
  }

  /** Why the last NaN arose. */
  public String failure() {
    return loss.failure();
  }

  @Override
  public double evaluate(double[] point) {
    return loss.evaluate(point);
  }

  @Override
  public double[] gradient() {
    return loss.gradient();
  }

  @Override
  public List<Optimiser.Parameter> parameters() {
    return loss.parameters();
  }

  /**
   * The first disagreement between the gradient and central differences, if any. The tolerance is a
   * hundred times the differences' own rounding error at this step.
   *
   * @param most how many entries of each parameter to try
   */
  public Optional<String> gradientFault(int most) {

    double[] point = loss.point();
    double value = loss.evaluate(point);
    if (Double.isNaN(value)) {
      return Optional.of(loss.failure());
    }
    double[] gradient = loss.gradient().clone();
    int at = 0;
    for (Map.Entry<String, Shape> parameter : loss.shapes().entrySet()) {
      int size = parameter.getValue().size();
      for (int entry :
          IntStream.of(KeyedRandom.of(0, parameter.getKey()).permutation(size))
              .limit(most)
              .toArray()) {
        double[] moved = point.clone();
        moved[at + entry] += STEP;
        double above = loss.evaluate(moved);
        moved[at + entry] -= 2 * STEP;
        double difference = (above - loss.evaluate(moved)) / (2 * STEP);
        if (!(Math.abs(difference - gradient[at + entry])
            <= 1e-6 * (1 + Math.abs(value) + Math.abs(difference)))) {
          return Optional.of(
              String.format(
                  Locale.ROOT,
                  "by entry %d of %s the formula's derivative is %.6g, but finite differences give"
                      + " %.6g",
                  entry,
                  parameter.getKey(),
                  gradient[at + entry],
                  difference));
        }
      }
      at += size;
    }
    return Optional.empty();
  }
}
