package dev.dkm.core.internal.blend;

import com.google.common.primitives.Ints;
import dev.dkm.api.Predictions;
import dev.dkm.api.Scores;
import dev.dkm.api.Task;
import dev.dkm.api.internal.Picks;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.core.internal.preprocess.Targets;
import dev.dkm.engine.graph.Graphs;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** An ensemble's calibration, and its scores on the rows that each member left out. */
public record Validation(List<Calibration> calibrations, Scores scores) {
  /** Rows that pin four numbers down well; quadrature, being slow, gets a tenth of them. */
  private static final int ENOUGH_ROWS = 10_000;

  /** For a model that leaves no rows out. */
  public static Validation none(Targets targets) {
    return new Validation(
        Collections.nCopies(targets.names().size(), Calibration.NONE), new Scores(0, Map.of()));
  }

  /** Given one vote on each row. */
  public static Validation of(Targets targets, Rows examples, List<Vote> heldOut) {
    List<Vote> votes = heldOut.stream().sorted(Comparator.comparingInt(Vote::row)).toList();
    boolean conjugate =
        targets.task() == Task.REGRESSION && Vote.isGaussian(votes.get(0).observations(0));
    List<Calibration> calibrations =
        IntStream.range(0, targets.names().size())
            .mapToObj(
                target -> {
                  if (targets.task() == Task.CLASSIFICATION) {
                    return forClasses(Picks.thin(votes, ENOUGH_ROWS));
                  }
                  List<Vote> used =
                      Picks.thin(
                          votes.stream()
                              .filter(vote -> !Double.isNaN(vote.actual(target)))
                              .toList(),
                          conjugate ? ENOUGH_ROWS : ENOUGH_ROWS / 10);
                  return Calibration.fit(
                      Calibration.corrections(targets, conjugate),
                      trial ->
                          used.stream()
                              .mapToDouble(
                                  vote ->
                                      trial
                                              .component(vote, target, 0)
                                              .logDensity(vote.actual(target))
                                          * vote.weight())
                              .sum());
                })
            .toList();
    return new Validation(
        calibrations,
        scores(
            targets,
            examples,
            new EqualParts(calibrations),
            votes.stream().map(vote -> List.of(List.of(vote))).toList()));
  }

  /** Those of some votes, beside those of guessing. */
  static Scores scores(
      Targets targets, Rows examples, Combiner combiner, List<List<List<Vote>>> ballots) {
    Map<Integer, List<List<Vote>>> byRow = new TreeMap<>();
    ballots.forEach(votes -> byRow.put(votes.get(0).get(0).row(), votes));
    int[] rows = Ints.toArray(byRow.keySet());
    Predictions predictions =
        new EnsemblePredictions(
            targets, examples, combiner, row -> List.of(Graphs.at(byRow, row)), Optional.empty());
    return Scoring.besideGuessing(predictions, targets, rows);
  }

  /**
   * The log-probability of a right label among so many. Targets of 1 - 1/(n + 2), after Platt, stop
   * flawless rows from teaching certainty.
   */
  static double doubted(double probability, int rows) {
    double doubt = 1.0 / (rows + 2);
    return (1 - doubt) * Math.log(probability) + doubt * Math.log(Math.max(1 - probability, 1e-15));
  }

  private static Calibration forClasses(List<Vote> votes) {
    List<double[]> probabilities =
        votes.stream().map(vote -> Calibration.NONE.temper(vote.probabilities())).toList();
    return Calibration.fitClasses(
        votes.size(),
        trial ->
            IntStream.range(0, votes.size())
                .mapToDouble(
                    i ->
                        votes.get(i).weight()
                            * doubted(
                                trial.temper(probabilities.get(i))[(int) votes.get(i).actual(0)],
                                votes.size()))
                .sum());
  }
}
