package dev.dkm.core.internal.blend;

import dev.dkm.api.InputException;
import dev.dkm.api.Predictions;
import dev.dkm.api.Task;
import dev.dkm.api.math.Picks;
import dev.dkm.api.spi.learner.Component;
import dev.dkm.api.spi.learner.Marginals;
import dev.dkm.api.spi.learner.Predictor;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.core.internal.preprocess.Targets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Predictions that are worked out from the members' latent values as they are asked for. */
public final class EnsemblePredictions implements Predictions {
  private final Targets targets;
  private final Rows examples;
  private final IntFunction<Combiner> combiners;
  private final Optional<Double> threshold;

  /** For a row, the votes on it; or those on each of its stand-ins. */
  private final IntFunction<List<List<List<Vote>>>> ballots;

  public EnsemblePredictions(
      Targets targets,
      Rows examples,
      IntFunction<Combiner> combiners,
      IntFunction<List<List<List<Vote>>>> ballots,
      Optional<Double> threshold) {
    this.threshold = threshold;
    this.targets = targets;
    this.examples = examples;
    this.combiners = combiners;
    this.ballots = ballots;
  }

  @Override
  public int rows() {
    return examples.size();
  }

  @Override
  public Mixture estimate(int row, int target) {
    require(Task.REGRESSION, "label or probabilities");
    List<List<List<Vote>>> all = ballots.apply(Objects.checkIndex(row, rows()));
    List<Component> parts = new ArrayList<>();
    all.forEach(votes -> parts.addAll(combiners.apply(row).components(votes, target)));
    // A few stand-ins would leave holes in the density where the noise is small.
    boolean smooth = all.size() > 1 && parts.get(0) instanceof NormalOrStudent;
    return new Mixture(
        smooth ? List.of(NormalOrStudent.matching(parts)) : parts,
        targets.scalings().get(target),
        targets.log(),
        targets.support(),
        targets.answers().range(targets.names().get(target)));
  }

  @Override
  public String label(int row) {
    double[] p = probabilities(row);
    return targets
        .classes()
        .get(threshold.map(cut -> p[1] >= cut ? 1 : 0).orElse(Picks.largest(balanced(p))));
  }

  /** What labels are chosen by. */
  private double[] balanced(double[] p) {
    List<Double> factors = targets.answers().balance();
    return factors.isEmpty()
        ? p
        : IntStream.range(0, p.length).mapToDouble(c -> p[c] * factors.get(c)).toArray();
  }

  /**
   * A row's target less its prediction in the model's units; for a class, whether the row has it
   * less its probability.
   */
  double error(int row, int output) {
    return targets.task() == Task.CLASSIFICATION
        ? (examples.target(row, 0) == output ? 1 : 0) - probabilities(row)[output]
        : examples.target(row, output)
            - estimate(row, output).parts().stream()
                .mapToDouble(Component::mean)
                .average()
                .orElseThrow();
  }

  @Override
  public List<String> flags(int row) {
    return examples.flags(Objects.checkIndex(row, rows()));
  }

  @Override
  public double information(int row) {
    require(Task.CLASSIFICATION, "estimate");
    List<double[]> views =
        ballots.apply(row).stream()
            .flatMap(List::stream)
            .flatMap(List::stream)
            .flatMap(vote -> vote.marginals().plausibleProbabilities(vote.index()).stream())
            .toList();
    double whole =
        entropy(
            IntStream.range(0, targets.outputs())
                .mapToDouble(c -> views.stream().mapToDouble(p -> p[c]).average().orElseThrow())
                .toArray());
    return views.size() == 1
        ? whole
        : whole - views.stream().mapToDouble(EnsemblePredictions::entropy).average().orElseThrow();
  }

  private static double entropy(double[] probabilities) {
    return Arrays.stream(probabilities).map(p -> -p * Calibration.log(p)).sum();
  }

  @Override
  public List<String> top(int row, int count) {
    double[] p = balanced(probabilities(row));
    return IntStream.range(0, p.length)
        .boxed()
        .sorted(Comparator.comparingDouble(c -> -p[c]))
        .limit(count)
        .map(targets.classes()::get)
        .toList();
  }

  @Override
  public double[] probabilities(int row) {
    require(Task.CLASSIFICATION, "estimate");
    List<List<List<Vote>>> all = ballots.apply(Objects.checkIndex(row, rows()));
    double[] average = new double[targets.outputs()];
    for (List<List<Vote>> votes : all) {
      double[] p = combiners.apply(row).probabilities(votes, average.length);
      Arrays.setAll(average, c -> average[c] + p[c] / all.size());
    }
    return average;
  }

  @Override
  public Optional<String> actualLabel(int row) {
    require(Task.CLASSIFICATION, "actual");
    return Optional.of(examples.target(row, 0))
        .filter(Double::isFinite)
        .map(index -> targets.classes().get(index.intValue()));
  }

  @Override
  public OptionalDouble actual(int row, int target) {
    require(Task.REGRESSION, "actualLabel");
    double value = targets.decode(target, examples.target(row, target));
    return Double.isNaN(value) ? OptionalDouble.empty() : OptionalDouble.of(value);
  }

  /** The same rows, as one predictor sees them without calibration. */
  public Predictions by(Predictor other) {
    Marginals marginals = other.predict(examples);
    Combiner plain = new EqualParts(Validation.none(targets).calibrations());
    return new EnsemblePredictions(
        targets,
        examples,
        row -> plain,
        row -> Vote.ballots(List.of(List.of(marginals)), new int[] {row}, examples, row),
        threshold);
  }

  boolean isBound(int row) {
    return examples.isBound(row);
  }

  private void require(Task task, String instead) {
    if (targets.task() != task) {
      throw new InputException("The model does %s; call %s instead.", targets.task(), instead);
    }
  }
}
