package dev.dkm.series.internal.learn;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.learner.Candidate;
import dev.dkm.api.spi.learner.Job;
import dev.dkm.api.spi.learner.Learner;
import dev.dkm.api.spi.learner.LearnerContext;
import dev.dkm.api.spi.learner.Offer;
import dev.dkm.api.spi.learner.Predictor;
import dev.dkm.api.spi.learner.Problem;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.series.internal.state.Cycle;
import dev.dkm.series.internal.state.Structure;
import dev.dkm.series.internal.state.Track;
import dev.dkm.series.internal.state.Training;
import dev.dkm.series.internal.time.Grid;
import dev.dkm.series.internal.time.History;
import dev.dkm.series.internal.time.Layout;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleConsumer;
import java.util.function.Function;

/**
 * The default for time series: a Gaussian process in state space, whose settings are averaged over.
 */
public final class StructuralLearner implements Learner {

  /** Whether the targets are logarithms, and the seed. */
  static final String RUN = "run";

  @Override
  public List<Offer> offer(Problem problem) {
    return Features.time(problem.schema()).isEmpty()
        ? List.of()
        : List.of(
            Offer.of(
                Candidate.of(Spec.of(Layout.MODEL))
                    .withSteps(Training.ROUNDS * problem.schema().outputs()),
                Integer.MAX_VALUE));
  }

  @Override
  public boolean checksItself() {
    return true;
  }

  /** Its work is set by the data. */
  @Override
  public Options within(LearnerContext context, int steps) {
    return Options.DEFAULTS;
  }

  /** It is quick, so a run that resumes starts again. */
  @Override
  public Map<String, Matrix> fit(LearnerContext context, Job job) {
    Features features = Features.of(context.schema());
    History history =
        new History(features.time(), features.names(), List.of())
            .adding(features.entries(job.rows(), true), job.rows()::place);
    Saved saved = new Saved(new TreeMap<>());
    saved
        .weights()
        .put(
            RUN,
            Matrix.of(
                new double[] {
                  context.options().get(Option.LOG_TARGET).orElse(false) ? 1 : 0, (int) job.seed()
                }));
    AtomicLong rounds = new AtomicLong();
    train(
        context,
        history,
        saved,
        Optional.of(job),
        loss -> {
          if (rounds.incrementAndGet() > job.step() && job.step() < job.steps()) {
            job.stepped(loss, () -> new Job.Checkpoint(Map.of(), Map.of()), Map::of);
          }
        });
    return saved.weights();
  }

  @Override
  public Predictor load(LearnerContext context, Map<String, Matrix> weights) {
    return new StructuralPredictor(context, new Saved(weights));
  }

  /** It trains again on all rows, but for the models of the other columns. */
  @Override
  public Optional<Map<String, Matrix>> update(
      LearnerContext context, Map<String, Matrix> weights, Rows added, Optional<Rows> all) {
    Features features = Features.of(context.schema());
    Saved saved = new Saved(new TreeMap<>(weights));
    train(
        context,
        saved.history(features).adding(features.entries(added, true), added::place),
        saved,
        Optional.empty(),
        loss -> {});
    return Optional.of(saved.weights());
  }

  private static void train(
      LearnerContext context,
      History history,
      Saved saved,
      Optional<Job> job,
      DoubleConsumer losses) {
    Features features = Features.of(context.schema());
    Grid grid = history.grid();
    saved.put(history, grid);
    for (int t = 0; t < context.schema().outputs(); t++) {
      int target = t;
      Panel panel = Panel.of(history, grid, target);
      Effects linear = new Effects(features, List.of());
      List<Track> plain = panel.tracks(linear, linear.heldOut(panel.rows(), s -> 0));
      List<Cycle> cycles = Cycles.of(grid, plain);
      Function<Effects, Training> training =
          effects ->
              new Training(
                  new Structure(grid.step(), cycles, effects.size()),
                  Cycles.season(grid.step(), cycles),
                  context::inParallel,
                  (long) saved.get(RUN).get(0, 1));
      job.ifPresent(
          own ->
              saved.putInner(
                  target,
                  !linear.repaysLearners(history)
                      ? List.of()
                      : linear.train(
                          own,
                          training.apply(linear).run(plain, loss -> {}).forecaster(),
                          panel.rows(),
                          context::inParallel),
                  panel));
      Effects effects = new Effects(features, saved.inner(target, context));
      List<double[]> learned = effects.heldOut(panel.rows(), s -> saved.seen(target, s));
      Training.Result result =
          training
              .apply(effects)
              .run(effects.models().isEmpty() ? plain : panel.tracks(effects, learned), losses);
      saved.put(target, result.forecaster(), learned);
      saved.put(target, Marks.of(result.trials(), saved.get(RUN).get(0, 0) > 0));
      job.ifPresent(
          own ->
              own.listener()
                  .note(
                      Findings.of(
                          context.schema().targets().get(target),
                          history,
                          grid,
                          panel,
                          result.forecaster())));
    }
  }
}
