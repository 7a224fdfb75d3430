package dev.dkm.core.internal.model;

import dev.dkm.api.NumericalException;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.ClassLikelihood;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.core.internal.engine.Feed;
import dev.dkm.core.internal.engine.Pass;
import dev.dkm.core.internal.engine.Program;
import dev.dkm.core.internal.engine.Workers;
import dev.dkm.core.internal.linalg.Factoriser;
import dev.dkm.core.internal.network.Architecture;
import dev.dkm.core.internal.network.Network;
import dev.dkm.core.internal.network.Observation;
import dev.dkm.core.internal.network.Output;
import dev.dkm.core.internal.network.Weights;
import dev.dkm.core.internal.plugin.Registry;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One trained network with its inducing side worked out. Threads may share it. */
public final class Member {
  private final Pass<?> pass;
  private final Likelihood likelihood;
  private final List<Observation> observations;

  /** The latent function at some rows: for each latent, its means and then its variances. */
  public record Latents(List<double[]> values) {
    public double mean(int row, int target) {
      return values.get(2 * target)[row];
    }

    public double variance(int row, int target) {
      return values.get(2 * target + 1)[row];
    }
  }

  /**
   * Uses the plain factorisation, so that a model predicts the same bits before and after saving.
   */
  public Member(
      Registry registry, Architecture architecture, Map<String, Matrix> values, Workers workers) {
    Weights weights = new Weights(values, null);
    Network network = new Network(registry, architecture, weights, Network.Mode.PREDICT, true);
    List<Output.Latent> latents = network.output().latents();
    List<Expr> results =
        latents.stream().flatMap(latent -> Stream.of(latent.mean(), latent.variance())).toList();
    pass =
        Program.prepare(
            network.ready(results),
            architecture.backend(1, workers, Factoriser.plain()),
            weights::write);
    likelihood = network.output().likelihood();
    observations =
        likelihood instanceof ScalarLikelihood
            ? IntStream.range(0, latents.size()).mapToObj(network.output()::observation).toList()
            : List.of();
  }

  public Latents latents(Feed feed, Workers workers) {
    List<double[]> values = pass.rows(feed, workers);
    for (double[] part : values) {
      for (double value : part) {
        if (!Double.isFinite(value)) {
          throw new NumericalException(
              "A prediction is "
                  + value
                  + "; the kernel overflows or is undefined for these inputs.");
        }
      }
    }
    return new Latents(values);
  }

  Observation observation(int target) {
    return observations.get(target);
  }

  /** A row's class probabilities before calibration. */
  double[] probabilities(Latents latents, int row, int classes) {
    if (likelihood instanceof ClassLikelihood vector) {
      return vector.probabilities(
          Arrays.copyOfRange(latents.values().get(0), row * classes, (row + 1) * classes),
          latents.variance(row, 0));
    }
    double p = new Marginal(observation(0), latents.mean(row, 0), latents.variance(row, 0)).mean();
    return new double[] {1 - p, p};
  }
}
