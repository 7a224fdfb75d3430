package dev.dkm.core.internal.train;

import com.google.common.primitives.Ints;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.core.internal.model.BlendFit;
import dev.dkm.core.internal.model.ModelPart;
import dev.dkm.core.internal.model.Validation;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.Examples;
import dev.dkm.core.internal.solve.Solver;
import dev.dkm.engine.Workers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Trains a blend. Each part first trains on a few folds, whose held-out rows weigh the parts. Those
 * that earn a share go on, a model of the noise is tried on the errors that are left, and a
 * full-rank part is solved once more, on all rows.
 */
final class Blender {
  /** Held-out rows that settle the weights and the calibration. */
  private static final int ENOUGH_ROWS = 2000;

  private static final int MOST_ROWS_PER_FOLD = 2 * NoiseExamples.MOST_ROWS;
  private static final int FIRST_FOLDS = 2;

  /** With less, a part is not worth its time. */
  private static final double LEAST_SHARE = 0.15;

  /**
   * The gain in held-out log-likelihood that shows varying noise; chance gives it to under one
   * table in a hundred.
   */
  private static final double EVIDENCE = 3;

  private static final int FEWEST_NOISE_ROWS = 20;

  /** The shares of the time left that the rounds of training may take. */
  private static final double FIRST_ROUND = 0.55;

  private static final double LATER_ROUND = 0.45;

  private final Lineup lineup;
  private final RunData data;
  private final Options options;
  private final Trainer trainer;
  private final Workers workers;
  private final Optional<Deadline> deadline;
  private final Map<List<Integer>, BlendFit.HeldOut> predicted = new HashMap<>();

  /** The parts, and how they did on held-out rows. */
  record Result(List<TrainedPart> parts, Validation validation) {}

  Blender(
      Lineup lineup,
      RunData data,
      Options options,
      Trainer trainer,
      Workers workers,
      Optional<Deadline> deadline) {
    this.lineup = lineup;
    this.data = data;
    this.options = options;
    this.trainer = trainer;
    this.workers = workers;
    this.deadline = deadline;
  }

  /** The folds that a part trains on if it earns a share. */
  static int folds(Blueprint part, RunData data) {
    int needed = (ENOUGH_ROWS - 1) / data.heldOut(0).length + 1;
    return Math.min(
        data.members(), part.architecture().isFullRank() ? needed : Math.max(FIRST_FOLDS, needed));
  }

  Result run() {
    List<Integer> all = IntStream.range(0, lineup.candidates().size()).boxed().toList();
    IntUnaryOperator first =
        c -> Math.min(isFullRank(c) ? Integer.MAX_VALUE : FIRST_FOLDS, folds(candidate(c), data));
    BlendFit trial = train(all, first, FIRST_ROUND);
    List<Integer> kept = all.stream().filter(c -> trial.share(c) >= LEAST_SHARE).toList();
    IntUnaryOperator folds =
        deadline.isPresent() && deadline.get().isHalfSpent()
            ? first
            : c -> folds(candidate(c), data);
    BlendFit fit = train(kept, folds, LATER_ROUND);

    List<Trainer.Job> closing = new ArrayList<>();
    kept.stream().filter(this::isFullRank).forEach(c -> closing.add(whole(c, folds.applyAsInt(c))));
    List<Trainer.Job> noise =
        lineup
            .noise()
            .filter(model -> fit.rows().length >= FEWEST_NOISE_ROWS)
            .map(model -> noise(model, fit))
            .orElse(List.of());
    closing.addAll(noise);
    trainer.train(closing, (job, rounds) -> Optional.empty());

    List<TrainedPart> parts = new ArrayList<>();
    for (int c : kept) {
      List<TrainedMember> members =
          isFullRank(c)
              ? List.of(trainer.member(c, data.members()).withLosses(trainer.member(c, 0).losses()))
              : trainer.members(c, folds.applyAsInt(c));
      parts.add(
          new TrainedPart(candidate(c).model(), candidate(c), members, fit.weights(parts.size())));
    }
    if (!noise.isEmpty()) {
      List<TrainedMember> members = trainer.members(all.size(), noise.size());
      BlendFit varying =
          fit.withNoise(
              new BlendFit.HeldOut(
                  noise.get(0).examples(),
                  TrainedMember.compiled(members),
                  List.of(half(fit, 1), half(fit, 0)),
                  workers));
      if (options.get(Option.NOISE).isPresent()
          || varying.logLikelihood() > fit.logLikelihood() + EVIDENCE) {
        parts.add(new TrainedPart(ModelPart.NOISE, noise.get(0).blueprint(), members, List.of()));
        return new Result(parts, varying.validation());
      }
    }
    return new Result(parts, fit.validation());
  }

  private BlendFit train(List<Integer> parts, IntUnaryOperator folds, double time) {
    trainer.train(
        parts.stream()
            .flatMap(c -> IntStream.range(0, folds.applyAsInt(c)).mapToObj(k -> fold(c, k)))
            .toList(),
        (job, rounds) -> deadline.map(whole -> whole.part(time / rounds, job)));
    return BlendFit.of(
        data.prepared().encoder().targets(),
        data.examples(),
        parts.stream().map(c -> heldOut(c, folds.applyAsInt(c))).toList());
  }

  private BlendFit.HeldOut heldOut(int candidate, int folds) {
    return predicted.computeIfAbsent(
        List.of(candidate, folds),
        key ->
            new BlendFit.HeldOut(
                data.examples(),
                TrainedMember.compiled(trainer.members(candidate, folds)),
                IntStream.range(0, folds)
                    .mapToObj(k -> thin(data.distinct(data.heldOut(k))))
                    .toList(),
                workers));
  }

  private Trainer.Job fold(int candidate, int fold) {
    Blueprint blueprint = candidate(candidate);
    return job(
        candidate,
        fold,
        blueprint,
        data.examples(),
        data.distinct(data.folds().training(fold)),
        Snapshot.start(
            Map.of(),
            deadline.isPresent() ? Pace.even((int) blueprint.steps()).parts() : List.of()));
  }

  /** A full-rank member on all rows, with the kernel that the folds have learned. */
  private Trainer.Job whole(int candidate, int folds) {
    return job(
        candidate,
        data.members(),
        candidate(candidate).withStages(List.of()),
        data.examples(),
        data.distinct(data.folds().all()),
        Snapshot.start(
            Solver.average(
                trainer.members(candidate, folds).stream().map(TrainedMember::weights).toList()),
            List.of()));
  }

  /** Two members, each on half of the rows, so that the other half can judge it. */
  private List<Trainer.Job> noise(Blueprint model, BlendFit fit) {
    Encoder encoder = data.prepared().encoder();
    Examples surprises =
        new NoiseExamples(
            data.examples(),
            IntStream.range(0, encoder.targets().outputs()).mapToObj(fit::surprises).toList(),
            encoder.sides());
    return IntStream.range(0, 2)
        .mapToObj(
            k -> job(lineup.candidates().size(), k, model, surprises, half(fit, k), Snapshot.START))
        .toList();
  }

  private Trainer.Job job(
      int candidate,
      int member,
      Blueprint blueprint,
      Examples examples,
      int[] rows,
      Snapshot start) {
    return new Trainer.Job(
        Trainer.Job.name(candidate, member),
        blueprint,
        examples,
        rows,
        Fit.seed(options, member),
        start,
        Optional.empty());
  }

  private static int[] half(BlendFit fit, int which) {
    int[] rows = fit.rows();
    return IntStream.iterate(which, i -> i < rows.length, i -> i + 2).map(i -> rows[i]).toArray();
  }

  private static int[] thin(int[] rows) {
    return Ints.toArray(Validation.thin(Ints.asList(rows), MOST_ROWS_PER_FOLD));
  }

  private Blueprint candidate(int index) {
    return lineup.candidates().get(index);
  }

  private boolean isFullRank(int candidate) {
    return candidate(candidate).architecture().isFullRank();
  }
}
