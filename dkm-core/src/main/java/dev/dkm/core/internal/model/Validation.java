package dev.dkm.core.internal.model;

import dev.dkm.api.Scores;
import dev.dkm.api.Task;
import dev.dkm.core.internal.network.Batch;
import dev.dkm.core.internal.preprocess.Examples;
import dev.dkm.core.internal.preprocess.Targets;
import dev.dkm.engine.Workers;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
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

  /** Member k predicts the rows of {@code heldOut.get(k)}. */
  public static Validation of(
      Targets targets,
      Examples examples,
      List<Member> members,
      List<int[]> heldOut,
      Workers workers) {
    EnsemblePredictions.Vote[] votes = new EnsemblePredictions.Vote[examples.size()];
    for (int k = 0; k < members.size(); k++) {
      int[] rows = heldOut.get(k);
      Member.Latents latents = members.get(k).latents(Batch.of(examples, rows), workers);
      for (int i = 0; i < rows.length; i++) {
        votes[rows[i]] = new EnsemblePredictions.Vote(members.get(k), latents, i);
      }
    }
    int[] rows = IntStream.range(0, votes.length).filter(row -> votes[row] != null).toArray();
    Function<List<Calibration>, EnsemblePredictions> forecast =
        calibrations ->
            new EnsemblePredictions(targets, examples, calibrations, row -> List.of(votes[row]));
    EnsemblePredictions raw = forecast.apply(List.of(Calibration.NONE));
    List<Calibration> calibrations =
        IntStream.range(0, targets.names().size())
            .mapToObj(
                target -> {
                  if (targets.task() == Task.CLASSIFICATION) {
                    return temperature(raw, examples, thin(rows, ENOUGH_ROWS));
                  }
                  boolean conjugate = members.get(0).isConjugate();
                  int[] used = thin(rows, conjugate ? ENOUGH_ROWS : ENOUGH_ROWS / 10);
                  return Calibration.fit(
                      !conjugate ? 1 : targets.log() ? 3 : 4,
                      trial ->
                          IntStream.of(used)
                              .mapToDouble(
                                  row ->
                                      raw.component(votes[row], row, target, trial, 0)
                                              .logDensity(examples.target(row, target))
                                          * examples.weight(row))
                              .sum());
                })
            .toList();
    return new Validation(
        calibrations, Scoring.overall(forecast.apply(calibrations), targets, rows));
  }

  private static Calibration temperature(EnsemblePredictions raw, Examples examples, int[] rows) {
    List<double[]> probabilities = IntStream.of(rows).mapToObj(raw::probabilities).toList();
    // Targets of 1 - 1/(n + 2), after Platt, stop flawless held-out rows from teaching certainty.
    double doubt = 1.0 / (rows.length + 2);
    return Calibration.fit(
        1,
        trial ->
            IntStream.range(0, rows.length)
                .mapToDouble(
                    i -> {
                      double p =
                          trial.temper(probabilities.get(i))[(int) examples.target(rows[i], 0)];
                      return examples.weight(rows[i])
                          * ((1 - doubt) * Math.log(p) + doubt * Math.log(Math.max(1 - p, 1e-15)));
                    })
                .sum());
  }

  private static int[] thin(int[] rows, int most) {
    return rows.length <= most
        ? rows
        : IntStream.range(0, most).map(i -> rows[(int) ((long) i * rows.length / most)]).toArray();
  }
}
