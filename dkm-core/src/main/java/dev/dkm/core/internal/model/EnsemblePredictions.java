package dev.dkm.core.internal.model;

import dev.dkm.api.Estimate;
import dev.dkm.api.InputException;
import dev.dkm.api.Predictions;
import dev.dkm.api.Task;
import dev.dkm.core.internal.preprocess.Examples;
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
final class EnsemblePredictions implements Predictions {
  private final Targets targets;
  private final Examples examples;
  private final Combiner combiner;

  /** For a row, the votes on it; or those on each of its stand-ins. */
  private final IntFunction<List<List<List<Vote>>>> ballots;

  EnsemblePredictions(
      Targets targets,
      Examples examples,
      Combiner combiner,
      IntFunction<List<List<List<Vote>>>> ballots) {
    this.targets = targets;
    this.examples = examples;
    this.combiner = combiner;
    this.ballots = ballots;
  }

  @Override
  public int rows() {
    return examples.size();
  }

  @Override
  public Estimate estimate(int row, int target) {
    require(Task.REGRESSION, "label or probabilities");
    List<List<List<Vote>>> all = ballots.apply(Objects.checkIndex(row, rows()));
    List<Component> parts = new ArrayList<>();
    all.forEach(votes -> parts.addAll(combiner.components(votes, target)));
    // A few stand-ins would leave holes in the density where the noise is small.
    boolean smooth = all.size() > 1 && parts.get(0) instanceof NormalOrStudent;
    return new Mixture(
        smooth ? List.of(NormalOrStudent.matching(parts)) : parts,
        targets.scalings().get(target),
        targets.log(),
        targets.support());
  }

  @Override
  public String label(int row) {
    return targets.classes().get(likeliest(probabilities(row)));
  }

  @Override
  public List<String> top(int row, int count) {
    double[] p = probabilities(row);
    return IntStream.range(0, p.length)
        .boxed()
        .sorted(Comparator.comparingDouble(c -> -p[c]))
        .limit(count)
        .map(targets.classes()::get)
        .toList();
  }

  static int likeliest(double[] p) {
    return IntStream.range(0, p.length).reduce((a, b) -> p[b] > p[a] ? b : a).orElseThrow();
  }

  @Override
  public double[] probabilities(int row) {
    require(Task.CLASSIFICATION, "estimate");
    List<List<List<Vote>>> all = ballots.apply(Objects.checkIndex(row, rows()));
    double[] average = new double[targets.outputs()];
    for (List<List<Vote>> votes : all) {
      double[] p = combiner.probabilities(votes, average.length);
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
    double value = targets.scalings().get(target).decode(examples.target(row, target));
    return Double.isNaN(value)
        ? OptionalDouble.empty()
        : OptionalDouble.of(targets.log() ? Math.exp(value) : value);
  }

  private void require(Task task, String instead) {
    if (targets.task() != task) {
      throw new InputException("The model does %s; call %s instead.", targets.task(), instead);
    }
  }
}
