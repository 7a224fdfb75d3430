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
  /** One member's opinion of a row, which is at {@code index} in its latents. */
  record Vote(Member member, Member.Latents latents, int index) {
    double mean(int target) {
      return latents.means(target, 0)[index];
    }
  }

  private final Targets targets;
  private final Examples examples;
  private final List<Calibration> calibrations;
  private final IntFunction<List<Vote>> votes;

  EnsemblePredictions(
      Targets targets,
      Examples examples,
      List<Calibration> calibrations,
      IntFunction<List<Vote>> votes) {
    this.targets = targets;
    this.examples = examples;
    this.calibrations = calibrations;
    this.votes = votes;
  }

  @Override
  public int rows() {
    return examples.size();
  }

  @Override
  public Estimate estimate(int row, int target) {
    require(Task.REGRESSION, "label or probabilities");
    List<Vote> all = votes.apply(Objects.checkIndex(row, rows()));
    double centre = 0;
    for (Vote vote : all) {
      centre += vote.mean(target) / all.size();
    }
    double disagreement = 0;
    for (Vote vote : all) {
      disagreement += Math.pow(vote.mean(target) - centre, 2) / all.size();
    }
    List<Component> parts = new ArrayList<>();
    for (Vote vote : all) {
      parts.add(component(vote, row, target, calibrations.get(target), disagreement));
    }
    return new Mixture(parts, targets.scalings().get(target), targets.log(), targets.counts());
  }

  Component component(
      Vote vote, int row, int target, Calibration calibration, double disagreement) {
    double mean = vote.mean(target);
    return calibration.component(
        vote.member()
            .likelihood(
                vote.latents(), vote.index(), target, side -> examples.side(row, side, mean)),
        mean,
        vote.latents().variances(target, 0)[vote.index()],
        disagreement);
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
    List<Vote> all = votes.apply(Objects.checkIndex(row, rows()));
    double[] average = new double[targets.outputs()];
    for (Vote vote : all) {
      double[] p =
          calibrations
              .get(0)
              .temper(
                  vote.member()
                      .probabilities(
                          vote.latents(),
                          vote.index(),
                          average.length,
                          side -> examples.side(row, side, 0)));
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
