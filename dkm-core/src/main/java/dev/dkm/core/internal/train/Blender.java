package dev.dkm.core.internal.train;

import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.Stage;
import dev.dkm.core.internal.model.BlendFit;
import dev.dkm.core.internal.model.ModelPart;
import dev.dkm.core.internal.model.Validation;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.Examples;
import dev.dkm.core.internal.solve.Solver;
import dev.dkm.engine.Workers;
import dev.dkm.engine.graph.Graphs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Trains a blend. Each part first trains on a few folds, whose held-out rows weigh the parts. Those
 * that earn a share go on, a model of the noise is tried on the errors that are left, and the
 * members take in all rows.
 */
final class Blender {
  /** Held-out rows that settle the weights and the calibration. */
  private static final int ENOUGH_ROWS = 1500;

  private static final int MOST_ROWS_PER_FOLD = 2 * NoiseExamples.MOST_ROWS;
  private static final int FIRST_FOLDS = 2;

  /** With less, a part is not worth its time. */
  private static final double LEAST_SHARE = 0.15;

  /** A DKM with this share after a short schedule has found structure, and repays a long one. */
  private static final double PROMISING_SHARE = 0.3;

  /** Labels say less than numbers do, and overfit sooner. */
  private static final double PROMISING_SHARE_OF_CLASSES = 0.5;

  private static final int LONG_STEPS = 4000;
  private static final int POLISHING_STEPS = 500;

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
    List<Integer> kept =
        all.stream()
            .filter(c -> trial.share(c) >= LEAST_SHARE)
            .map(c -> repaysMore(c, trial) ? c + firstLong() : c)
            .toList();
    IntUnaryOperator folds =
        deadline.isPresent() && deadline.get().isHalfSpent()
            ? first
            : c -> folds(candidate(c), data);
    BlendFit fit = train(kept, folds, LATER_ROUND);

    Map<Integer, List<Trainer.Job>> wholes = Maps.toMap(kept, c -> whole(c, folds.applyAsInt(c)));
    List<Trainer.Job> closing = new ArrayList<>();
    wholes.values().forEach(closing::addAll);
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
      int solved = Graphs.at(wholes, c).size();
      List<TrainedMember> members =
          solved == 0
              ? trainer.members(c, folds.applyAsInt(c))
              : IntStream.range(0, solved)
                  .mapToObj(
                      k ->
                          trainer
                              .member(c, data.members() + k)
                              .withLosses(trainer.member(c, k).losses()))
                  .toList();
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

  private boolean repaysMore(int candidate, BlendFit trial) {
    Blueprint part = candidate(candidate);
    boolean classes = data.prepared().encoder().targets().task() == Task.CLASSIFICATION;
    return lineup.mixesKinds()
        && part.model().equals("sparse")
        && trial.share(candidate) > (classes ? PROMISING_SHARE_OF_CLASSES : PROMISING_SHARE)
        && part.batch() < part.rows()
        && part.steps() < LONG_STEPS
        && Stream.of(Option.STEPS, Option.EPOCHS, Option.TIME_LIMIT)
            .allMatch(length -> options.get(length).isEmpty());
  }

  /** The parts are numbered first, then the noise, then the parts again with the long schedule. */
  private int firstLong() {
    return lineup.candidates().size() + 1;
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
            candidate >= firstLong() && fold < FIRST_FOLDS
                ? trainer.member(candidate - firstLong(), fold).weights()
                : Map.of(),
            deadline.isPresent() ? Pace.even((int) blueprint.steps()).parts() : List.of()));
  }

  /**
   * The members that take in all rows: one with the folds' average kernel for a full-rank part, and
   * otherwise each, by a closed form or, for classes, a few more steps. A time series or an exact
   * part trains one afresh.
   */
  private List<Trainer.Job> whole(int candidate, int folds) {
    List<TrainedMember> members = trainer.members(candidate, folds);
    List<Map<String, Matrix>> learned = members.stream().map(TrainedMember::weights).toList();
    if (options.get(Option.TIME_COLUMN).isPresent()
        || candidate(candidate).architecture().exact()) {
      // A forecast needs the latest rows most, and an exact model's weights are tied to its rows.
      int[] rows = data.distinct(IntStream.range(0, data.prepared().data().rows()).toArray());
      Blueprint all = candidate(candidate).withRows(rows.length);
      return List.of(
          job(
              candidate,
              data.members(),
              isFullRank(candidate) ? all.withStages(List.of()) : all,
              data.examples(),
              rows,
              Snapshot.start(
                  isFullRank(candidate) ? Solver.average(learned) : Map.of(),
                  deadline.isPresent() && !isFullRank(candidate)
                      ? members.get(0).pace()
                      : List.of())));
    }
    List<Map<String, Matrix>> starts =
        isFullRank(candidate) ? List.of(Solver.average(learned)) : learned;
    boolean solved = isFullRank(candidate) || members.get(0).member().isConjugate();
    // A sharp likelihood, such as that of large counts, would need a whole schedule to settle
    // again.
    if (!solved
        && (deadline.isPresent()
            || data.prepared().encoder().targets().task() == Task.REGRESSION)) {
      return List.of();
    }
    int[] rows = data.distinct(data.folds().all());
    Blueprint last =
        solved
            ? candidate(candidate).withStages(List.of())
            : polishing(candidate(candidate).withRows(rows.length));
    return IntStream.range(0, starts.size())
        .mapToObj(
            k ->
                job(
                    candidate,
                    data.members() + k,
                    last,
                    data.examples(),
                    rows,
                    Snapshot.start(starts.get(k), List.of())))
        .toList();
  }

  /** Enough steps to take in the rows that a member was held out from. */
  private static Blueprint polishing(Blueprint part) {
    Stage stage = part.plan().stages().get(0);
    return part.withStages(
        List.of(
            new Stage(
                stage.optimiser(),
                Math.min(POLISHING_STEPS, 1 + stage.steps() / 4),
                stage.batch(),
                Maps.transformValues(stage.rates(), rate -> rate / 3))));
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
    Blueprint part = lineup.candidates().get(index % firstLong());
    Stage stage = part.plan().stages().get(0);
    return index < firstLong()
        ? part
        : part.withStages(
            List.of(new Stage(stage.optimiser(), LONG_STEPS, stage.batch(), stage.rates())));
  }

  private boolean isFullRank(int candidate) {
    return candidate(candidate).architecture().isFullRank();
  }
}
