package dev.dkm.core.internal.train;

import com.google.common.primitives.Ints;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Picks;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.learner.Learner;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.core.internal.blend.BlendFit;
import dev.dkm.core.internal.blend.Vote;
import dev.dkm.core.internal.model.Assignment;
import dev.dkm.core.internal.model.Member;
import dev.dkm.core.internal.model.ModelPart;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.network.train.Deadline;
import dev.dkm.network.train.Pace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Trains a blend of any number of candidates. Each first trains on a few folds, whose held-out rows
 * weigh them. Those that earn a share go on, a model of the noise is tried on the errors that are
 * left, and the members take in all rows.
 */
final class Blender {
  /** Held-out rows that settle the weights and the calibration. */
  private static final int ENOUGH_ROWS = 1000;

  /** The same in runs of formats 1 and 2. */
  private static final int EARLIER_ROWS = 1500;

  private static final int MOST_ROWS_PER_FOLD = 2 * Surprises.MOST_ROWS;

  /**
   * A learner that keeps its folds has at least so many, and no more until it has earned a share.
   */
  private static final int FIRST_FOLDS = 2;

  /** With less than this of an even share, a part is not worth its time. */
  private static final double LEAST_SHARE = 0.3;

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
  private final Planner planner;
  private final Trainer trainer;
  private final Optional<Deadline> deadline;
  private final Map<List<Integer>, List<Vote>> predicted = new HashMap<>();

  /**
   * A candidate on its way.
   *
   * @param number what its members' checkpoints go by: first come the lineup's candidates, then the
   *     noise, then each candidate's further training
   * @param earlier the number of the part whose first members it goes on from
   */
  private record Part(int number, Assignment assignment, OptionalInt earlier) {}

  Blender(
      Lineup lineup,
      RunData data,
      Options options,
      Planner planner,
      Trainer trainer,
      Optional<Deadline> deadline) {
    this.planner = planner;
    this.lineup = lineup;
    this.data = data;
    this.options = options;
    this.trainer = trainer;
    this.deadline = deadline;
  }

  /** The folds that a candidate trains on if it earns a share. */
  static int folds(Assignment candidate, RunData data) {
    int needed =
        ((data.independent() > 0 ? ENOUGH_ROWS : EARLIER_ROWS) - 1) / data.heldOut(0).length + 1;
    return Math.min(
        data.members(), candidate.learner().keepsFolds() ? Math.max(FIRST_FOLDS, needed) : needed);
  }

  Outcome run() {
    List<Part> all =
        IntStream.range(0, noiseNumber())
            .mapToObj(c -> new Part(c, lineup.candidates().get(c), OptionalInt.empty()))
            .toList();
    BlendFit trial = train(all, this::firstFolds, FIRST_ROUND);
    List<Part> kept =
        all.stream()
            .filter(part -> isKept(part, all, trial))
            .map(part -> furthered(part, trial.share(part.number)))
            .toList();
    ToIntFunction<Part> folds =
        deadline.filter(Deadline::isHalfSpent).isPresent()
            ? this::firstFolds
            : part -> folds(part.assignment, data);
    BlendFit fit = train(kept, folds, LATER_ROUND);
    List<List<MemberTask>> refits =
        kept.stream().map(part -> refits(part, folds.applyAsInt(part))).toList();
    List<MemberTask> noise =
        lineup
            .noise()
            .filter(model -> fit.isGaussian() && fit.rows().length >= FEWEST_NOISE_ROWS)
            .map(model -> noise(model, fit))
            .orElse(List.of());
    trainer.train(
        Stream.concat(refits.stream().flatMap(List::stream), noise.stream()).toList(),
        (task, rounds) -> Optional.empty());
    List<ModelPart> parts = new ArrayList<>();
    for (int i = 0; i < kept.size(); i++) {
      parts.add(
          finished(kept.get(i), folds.applyAsInt(kept.get(i)), refits.get(i), fit.weights(i)));
    }
    if (!noise.isEmpty()) {
      List<Member> members = trainer.members(noiseNumber(), noise.size());
      BlendFit varying =
          fit.withNoise(
              Member.votes(members, data.examples(), List.of(half(fit, 1), half(fit, 0))));
      if (options.hasAny(Option.NOISE)
          || varying.logLikelihood() > fit.logLikelihood() + EVIDENCE) {
        parts.add(new ModelPart(noise.get(0).assignment(), members, List.of(), true));
        return new Outcome(parts, varying.validation());
      }
    }
    return new Outcome(parts, fit.validation());
  }

  /**
   * The best of the parts that have the user's likelihood and a kernel always is, for the sake of
   * draws, Gram matrices and doubt beyond the data.
   */
  private boolean isKept(Part part, List<Part> all, BlendFit trial) {
    Comparator<Part> wanted =
        Comparator.<Part, Boolean>comparing(
                other ->
                    options
                        .get(Option.LIKELIHOOD)
                        .map(Spec::id)
                        .filter(other.assignment.likelihood().id()::equals)
                        .isPresent())
            .thenComparing(
                other ->
                    (options.hasAny(Option.KERNEL) || !options.hasAny(Option.LEARNERS))
                        && other.assignment.candidate().plan().isPresent())
            .thenComparingDouble(other -> trial.share(other.number));
    return trial.share(part.number) >= LEAST_SHARE / all.size()
        || part.equals(Collections.max(all, wanted));
  }

  private Part furthered(Part part, double share) {
    Assignment own = part.assignment;
    return own.learner()
        .further(own, share)
        .filter(longer -> lineup.mixesKinds())
        .map(
            longer ->
                new Part(
                    noiseNumber() + 1 + part.number, own.with(longer), OptionalInt.of(part.number)))
        .orElse(part);
  }

  private int noiseNumber() {
    return lineup.candidates().size();
  }

  private int firstFolds(Part part) {
    return Math.min(
        folds(part.assignment, data),
        part.assignment.learner().keepsFolds() ? FIRST_FOLDS : Integer.MAX_VALUE);
  }

  private BlendFit train(List<Part> parts, ToIntFunction<Part> folds, double time) {
    trainer.train(
        parts.stream()
            .flatMap(
                part -> IntStream.range(0, folds.applyAsInt(part)).mapToObj(k -> fold(part, k)))
            .toList(),
        (task, rounds) -> deadline.map(whole -> task.within(whole, time / rounds)));
    return BlendFit.of(
        data.encoder().targets(),
        data.examples(),
        parts.stream().map(part -> heldOut(part.number, folds.applyAsInt(part))).toList(),
        data.independent());
  }

  private List<Vote> heldOut(int number, int folds) {
    return predicted.computeIfAbsent(
        List.of(number, folds),
        key ->
            Member.votes(
                trainer.members(number, folds),
                data.examples(),
                IntStream.range(0, folds)
                    .mapToObj(
                        k ->
                            Ints.toArray(
                                Picks.thin(
                                    Ints.asList(data.distinct(data.heldOut(k))),
                                    MOST_ROWS_PER_FOLD)))
                    .toList()));
  }

  private MemberTask fold(Part part, int fold) {
    Map<String, Matrix> start =
        part.earlier.isPresent() && fold < firstFolds(part)
            ? trainer.get(part.earlier.getAsInt(), fold).member().weights()
            : planner.start(part.assignment, fold);
    return task(
        part.number,
        fold,
        part.assignment,
        data.examples().select(data.distinct(data.folds().training(fold))),
        Snapshot.start(
            start,
            deadline.isPresent() ? Pace.partsOf(part.assignment.candidate().steps()) : List.of()));
  }

  /**
   * The members that take in all rows. One whose folds have an order, or that starts afresh, also
   * takes any that were set aside.
   */
  private List<MemberTask> refits(Part part, int folds) {
    Assignment own = part.assignment;
    List<Learner.Refit> refits =
        own.learner()
            .refit(own, trainer.members(part.number, folds).stream().map(Member::weights).toList());
    return IntStream.range(0, refits.size())
        .mapToObj(
            k -> {
              Learner.Refit refit = refits.get(k);
              boolean afresh = refit.start().isEmpty();
              int[] rows =
                  afresh || own.registry().splitter(options).isPresent()
                      ? IntStream.range(0, data.prepared().data().rows()).toArray()
                      : data.folds().all();
              return task(
                  part.number,
                  data.members() + k,
                  own.with(refit.candidate()),
                  data.examples().select(data.distinct(rows)),
                  Snapshot.start(
                      afresh ? planner.start(own, k) : refit.start(),
                      afresh && deadline.isPresent()
                          ? trainer.get(part.number, 0).pace()
                          : List.of()));
            })
        .toList();
  }

  private ModelPart finished(Part part, int folds, List<MemberTask> refits, List<Double> weights) {
    if (refits.isEmpty()) {
      return new ModelPart(
          trainer.get(part.number, 0).assignment(),
          trainer.members(part.number, folds),
          weights,
          false);
    }
    return new ModelPart(
        refits.get(0).assignment(),
        IntStream.range(0, refits.size())
            .mapToObj(
                k ->
                    trainer
                        .get(part.number, data.members() + k)
                        .member()
                        .withLosses(trainer.get(part.number, k % folds).member().losses()))
            .toList(),
        weights,
        false);
  }

  /** Two members, each on half of the rows, so that the other half can judge it. */
  private List<MemberTask> noise(Assignment model, BlendFit fit) {
    Encoder encoder = data.encoder();
    Rows surprises =
        new Surprises(
            data.examples(),
            IntStream.range(0, encoder.targets().outputs()).mapToObj(fit::surprises).toList(),
            encoder.sides());
    return IntStream.range(0, 2)
        .mapToObj(
            k -> task(noiseNumber(), k, model, surprises.select(half(fit, k)), Snapshot.START))
        .toList();
  }

  private MemberTask task(
      int number, int member, Assignment assignment, Rows rows, Snapshot start) {
    return new MemberTask(
        MemberTask.name(number, member),
        assignment,
        rows,
        MemberTask.seed(options, member),
        start,
        Optional.empty());
  }

  private static int[] half(BlendFit fit, int which) {
    int[] rows = fit.rows();
    return IntStream.iterate(which, i -> i < rows.length, i -> i + 2).map(i -> rows[i]).toArray();
  }
}
