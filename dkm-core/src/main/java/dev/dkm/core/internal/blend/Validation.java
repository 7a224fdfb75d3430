package dev.dkm.core.internal.blend;

import dev.dkm.api.Scores;
import dev.dkm.api.Task;
import dev.dkm.api.math.Picks;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.core.internal.preprocess.Targets;
import dev.dkm.engine.graph.Graphs;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A model's calibration, and its scores on the rows that each member left out.
 *
 * @param rows those rows
 * @param predictions by a row's number; it has only those
 */
public record Validation(
    List<Calibration> calibrations,
    Scores scores,
    List<Integer> rows,
    Optional<EnsemblePredictions> predictions) {
  /** The parts that few held-out rows are scored in. */
  private static final int PARTS = 4;

  private static final int MOST_DOUBTED = 24;

  /** Rows that pin four numbers down well; quadrature, being slow, gets a tenth of them. */
  private static final int ENOUGH_ROWS = 10_000;

  /** Those of the rows of a classifier whose labels are least likely. */
  public List<Integer> doubted(Rows examples, Task task) {
    return predictions.filter(own -> task == Task.CLASSIFICATION).stream()
        .flatMap(
            own ->
                rows.stream()
                    .map(
                        row ->
                            Map.entry(row, own.probabilities(row)[(int) examples.target(row, 0)])))
        .sorted(Map.Entry.comparingByValue())
        .limit(MOST_DOUBTED)
        .map(Map.Entry::getKey)
        .toList();
  }

  /** For a model that leaves no rows out. */
  public static Validation none(Targets targets) {
    return new Validation(
        Collections.nCopies(targets.names().size(), Calibration.NONE),
        new Scores(0, Map.of()),
        List.of(),
        Optional.empty());
  }

  /**
   * Given one vote on each row.
   *
   * @param independent the number of rows or groups that are; 0 under rules that take no notice
   */
  public static Validation of(Targets targets, Rows examples, List<Vote> heldOut, int independent) {
    List<List<List<Vote>>> ballots =
        heldOut.stream()
            .sorted(Comparator.comparingInt(Vote::row))
            .map(vote -> List.of(List.of(vote)))
            .toList();
    Function<List<List<List<Vote>>>, List<Calibration>> fit =
        some ->
            calibrate(
                targets, some.stream().map(votes -> votes.get(0).get(0)).toList(), independent);
    List<Calibration> calibrations = fit.apply(ballots);
    return judged(
        targets,
        examples,
        calibrations,
        new EqualParts(calibrations),
        ballots,
        some -> new EqualParts(fit.apply(some)),
        independent);
  }

  private static List<Calibration> calibrate(Targets targets, List<Vote> votes, int independent) {
    if (targets.task() == Task.CLASSIFICATION) {
      return List.of(forClasses(Picks.thin(votes, ENOUGH_ROWS)));
    }
    boolean conjugate = Vote.isGaussian(votes.get(0).observations(0));
    return IntStream.range(0, targets.names().size())
        .mapToObj(
            target -> {
              List<Vote> used =
                  Picks.thin(
                      votes.stream().filter(vote -> !Double.isNaN(vote.actual(target))).toList(),
                      conjugate ? ENOUGH_ROWS : ENOUGH_ROWS / 10);
              Calibration best =
                  Calibration.fit(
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
              return conjugate
                  ? wary(
                      best,
                      targets,
                      used.stream()
                          .mapToDouble(vote -> vote.actual(target) - vote.mean(target))
                          .toArray(),
                      independent)
                  : best;
            })
        .toList();
  }

  /** A calibration under Gaussian noise, allowing for the number of errors that it rests on. */
  static Calibration wary(Calibration fitted, Targets targets, double[] errors, int independent) {
    return independent == 0
        ? fitted
        : fitted.wary(
            Math.min(independent, errors.length),
            Arrays.stream(errors).map(error -> error * error).summaryStatistics(),
            !targets.log());
  }

  /**
   * Scores some votes. Few rows would flatter what was fitted to them, so each part of those is
   * scored by a fit to the others.
   */
  static Validation judged(
      Targets targets,
      Rows examples,
      List<Calibration> calibrations,
      Combiner whole,
      List<List<List<Vote>>> ballots,
      Function<List<List<List<Vote>>>, Combiner> fit,
      int independent) {
    Map<Integer, List<List<Vote>>> byRow = new TreeMap<>();
    Map<Integer, Combiner> judges = new HashMap<>();
    ballots.forEach(votes -> byRow.put(votes.get(0).get(0).row(), votes));
    int n = ballots.size();
    for (int part = 0;
        independent > 0 && n >= PARTS && n < Calibration.PLENTY && part < PARTS;
        part++) {
      int from = part * n / PARTS;
      int to = (part + 1) * n / PARTS;
      Combiner judge =
          fit.apply(
              Stream.concat(ballots.subList(0, from).stream(), ballots.subList(to, n).stream())
                  .toList());
      ballots.subList(from, to).forEach(votes -> judges.put(votes.get(0).get(0).row(), judge));
    }
    EnsemblePredictions predictions =
        new EnsemblePredictions(
            targets,
            examples,
            row -> judges.getOrDefault(row, whole),
            row -> List.of(Graphs.at(byRow, row)),
            Optional.empty());
    List<Integer> rows = List.copyOf(byRow.keySet());
    return new Validation(
        calibrations,
        new Scoring(predictions, targets, rows, examples::weight).besideGuessing(),
        rows,
        Optional.of(predictions));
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
