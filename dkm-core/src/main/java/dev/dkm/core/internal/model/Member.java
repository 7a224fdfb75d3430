package dev.dkm.core.internal.model;

import dev.dkm.api.NumericalException;
import dev.dkm.api.Task;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.ClassLikelihood;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.core.internal.network.Architecture;
import dev.dkm.core.internal.network.Batch;
import dev.dkm.core.internal.network.Network;
import dev.dkm.core.internal.network.Weights;
import dev.dkm.core.internal.output.Output;
import dev.dkm.core.internal.output.Quadrature;
import dev.dkm.core.internal.output.TrainedLikelihood;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Examples;
import dev.dkm.core.internal.preprocess.Targets;
import dev.dkm.core.internal.solve.Regions;
import dev.dkm.engine.Backend;
import dev.dkm.engine.Feed;
import dev.dkm.engine.Pass;
import dev.dkm.engine.Program;
import dev.dkm.engine.Workers;
import dev.dkm.engine.linalg.Factoriser;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One trained network with its inducing side worked out. Threads may share it. */
public final class Member {
  private final BiFunction<Feed, Workers, List<double[]>> pass;
  private final Likelihood likelihood;
  private final List<TrainedLikelihood> trained;
  private final int sideCount;

  /**
   * The latent functions at some rows: for each, its means and then its variances.
   *
   * @param each how many each target has
   */
  public record Latents(List<double[]> values, int each) {
    public double[] means(int target, int latent) {
      return values.get(2 * (target * each + latent));
    }

    public double[] variances(int target, int latent) {
      return values.get(2 * (target * each + latent) + 1);
    }

    public int targets() {
      return values.size() / 2 / each;
    }
  }

  /**
   * Uses the plain factorisation, so that a model predicts the same bits before and after saving.
   */
  public Member(
      Registry registry, Architecture architecture, Map<String, Matrix> values, Workers workers) {
    Function<Map<String, Matrix>, Output> trace =
        own ->
            Output.trace(
                registry, architecture, new Weights(own, null), Network.Mode.PREDICT, true);
    Backend backend = architecture.backend(1, workers, Factoriser.plain());
    Output output = trace.apply(Regions.first(values));
    pass =
        Regions.areIn(values)
            ? new Regions(
                    registry,
                    architecture,
                    values,
                    workers,
                    region ->
                        compile(
                            trace.apply(region),
                            architecture.backend(1, Workers.SERIAL, Factoriser.plain())))
                ::rows
            : compile(output, backend)::rows;
    likelihood = output.likelihood();
    sideCount = architecture.sideColumns().size();
    trained = IntStream.range(0, output.count()).mapToObj(output::trained).toList();
  }

  private static Pass<?> compile(Output output, Backend backend) {
    List<Expr> results =
        output.latents().stream()
            .flatMap(latent -> Stream.of(latent.mean(), latent.variance()))
            .toList();
    return Program.prepare(
        output.network().ready(results), backend, output.network().weights()::write);
  }

  public Latents latents(Feed feed, Workers workers) {
    List<double[]> values = pass.apply(feed, workers);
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
    return new Latents(
        values, likelihood instanceof ScalarLikelihood scalar ? scalar.latents().size() : 1);
  }

  public boolean isConjugate() {
    return likelihood.isConjugate();
  }

  /** The likelihood at a row, at each quadrature point of the further latent functions. */
  List<QuadratureComponent.Point> likelihood(
      Latents latents, int row, int target, IntToDoubleFunction side) {
    double[] sides = new double[sideCount];
    Arrays.setAll(sides, side);
    Quadrature.Rule rule = Quadrature.rule(latents.each() - 1);
    List<QuadratureComponent.Point> points = new ArrayList<>();
    for (int j = 0; j < rule.weights().columns(); j++) {
      double[] further = new double[latents.each() - 1];
      for (int k = 0; k < further.length; k++) {
        further[k] =
            latents.means(target, k + 1)[row]
                + Math.sqrt(latents.variances(target, k + 1)[row]) * rule.nodes().get(k, j);
      }
      points.add(
          new QuadratureComponent.Point(
              rule.weights().get(0, j), trained.get(target).at(further, sides)));
    }
    return points;
  }

  /** Each row's log-likelihood before calibration, for the first target or the class. */
  public double[] logLikelihoods(Examples examples, Batch batch, Targets targets, Workers workers) {
    Latents latents = latents(batch, workers);
    return IntStream.range(0, batch.size())
        .mapToDouble(
            i -> {
              int row = batch.rows().applyAsInt(i);
              double y = examples.target(row, 0);
              IntToDoubleFunction side = index -> examples.side(row, index, y);
              return targets.task() == Task.CLASSIFICATION
                  ? Math.log(probabilities(latents, i, targets.outputs(), side)[(int) y])
                  : Calibration.NONE
                      .component(
                          likelihood(latents, i, 0, side),
                          latents.means(0, 0)[i],
                          latents.variances(0, 0)[i],
                          0)
                      .logDensity(y);
            })
        .toArray();
  }

  /** A row's class probabilities before calibration. */
  double[] probabilities(Latents latents, int row, int classes, IntToDoubleFunction side) {
    double variance = latents.variances(0, 0)[row];
    if (likelihood instanceof ClassLikelihood) {
      return likelihood(latents, row, 0, side)
          .get(0)
          .likelihood()
          .probabilities(
              Arrays.copyOfRange(latents.means(0, 0), row * classes, (row + 1) * classes),
              variance);
    }
    Component label =
        new QuadratureComponent(
            likelihood(latents, row, 0, side), latents.means(0, 0)[row], variance);
    if (classes == 2) {
      double p = label.mean();
      return new double[] {1 - p, p};
    }
    double[] below = IntStream.range(-1, classes).mapToDouble(label::cdf).toArray();
    return IntStream.range(0, classes)
        .mapToDouble(c -> Math.max(0, below[c + 1] - below[c]))
        .toArray();
  }
}
