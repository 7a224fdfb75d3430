package dev.dkm.core.internal.train;

import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.math.Picks;
import dev.dkm.core.internal.blend.Validation;
import dev.dkm.core.internal.model.Assignment;
import dev.dkm.core.internal.model.Member;
import dev.dkm.core.internal.model.ModelPart;
import dev.dkm.network.train.Deadline;
import dev.dkm.network.train.Pace;
import dev.dkm.network.train.Training;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Trains one candidate's members, one for each fold, and calibrates them on the rows that each left
 * out.
 */
record Ensemble(RunData data, Options options, Planner planner, Optional<Deadline> deadline) {
  private static final int MOST_CHECKS = 10;

  /** The share of the time left that several members may take. */
  private static final double ROUND = 0.85;

  /**
   * Training examples for each that the checks predict, which keeps them to a few percent of the
   * time.
   */
  private static final int TRAINED_PER_CHECKED = 10;

  /** Above this many rows, runs of formats 1 and 2 compared their candidates on one fold. */
  private static final int MANY_ROWS = 2500;

  /**
   * Only a run of format 1 or 2 has more than one candidate. It must resume to the model that it
   * would have given, which is the better on held-out rows.
   */
  Outcome run(List<Assignment> candidates, Trainer trainer) {
    int compared = data.prepared().data().rows() > MANY_ROWS ? 1 : data.members();
    int best =
        candidates.size() == 1
            ? 0
            : Picks.largest(
                IntStream.range(0, candidates.size())
                    .mapToDouble(
                        c ->
                            validate(train(c, candidates.get(c), compared, trainer))
                                .scores()
                                .get("logLikelihood"))
                    .toArray());
    List<Member> members = train(best, candidates.get(best), data.members(), trainer);
    return new Outcome(List.of(ModelPart.alone(candidates.get(best), members)), validate(members));
  }

  /** Runs a first member's training, for timing. */
  void trial(Assignment assignment, Listener listener, Monitor monitor) {
    MemberTask task = task(0, 0, assignment, List.of());
    task.run(task.start(), listener, monitor, Site.HERE);
  }

  /** How many examples it takes to finish a model and score it. */
  int closingRows() {
    return Math.min(data.trainingRows(), Training.FREEZING_IMAGES)
        + data.aside().length * (options.hasAny(Option.VALIDATION) ? 2 : 1);
  }

  private List<Member> train(int number, Assignment assignment, int members, Trainer trainer) {
    List<Integer> pace =
        options
            .get(Option.PACE)
            .orElse(
                deadline.isPresent() ? Pace.partsOf(assignment.candidate().steps()) : List.of());
    trainer.train(
        IntStream.range(0, members).mapToObj(k -> task(number, k, assignment, pace)).toList(),
        (task, rounds) -> {
          if (data.members() > 1) {
            return deadline.map(clock -> task.within(clock, ROUND / rounds));
          }
          deadline.ifPresent(clock -> clock.start(closingRows(), assignment.batch()));
          return deadline;
        });
    return trainer.members(number, members);
  }

  private MemberTask task(int number, int fold, Assignment assignment, List<Integer> pace) {
    long affordable =
        assignment.candidate().steps() * assignment.batch() / closingRows() / TRAINED_PER_CHECKED;
    Optional<MemberMonitor.Validator> validator =
        options
            .get(Option.VALIDATION)
            .map(
                asked ->
                    new MemberMonitor.Validator(
                        (int) Math.max(2, Math.min(MOST_CHECKS, affordable)),
                        weights ->
                            validate(
                                    List.of(assignment.load(weights, List.of())),
                                    List.of(data.aside()))
                                .scores()));
    return new MemberTask(
        MemberTask.name(number, fold),
        assignment,
        data.examples().select(data.folds().training(fold)),
        MemberTask.seed(options, fold),
        Snapshot.start(planner.start(assignment, fold), pace),
        validator);
  }

  private Validation validate(List<Member> members) {
    return data.heldOut(0).length == 0
        ? Validation.none(data.encoder().targets())
        : validate(members, IntStream.range(0, members.size()).mapToObj(data::heldOut).toList());
  }

  private Validation validate(List<Member> members, List<int[]> heldOut) {
    return Validation.of(
        data.encoder().targets(),
        data.examples(),
        Member.votes(members, data.examples(), heldOut),
        data.independent());
  }
}
