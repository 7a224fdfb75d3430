package dev.dkm.core.internal.train;

import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.input.Encoding;
import dev.dkm.api.spi.learner.Problem;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.core.internal.model.Assignment;
import dev.dkm.core.internal.model.Member;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Lets a kind of data try small models before a run. */
record DataTrial(Planner planner, int count, Problem.Purpose purpose, Listener listener)
    implements Encoding.Trial {
  Options settle(Options options) {
    return planner.encoder().encoding().settle(options, this, listener);
  }

  @Override
  public Rows rows() {
    return planner.rows();
  }

  @Override
  public Task task() {
    return planner.encoder().targets().task();
  }

  @Override
  public Optional<Plan> plan(Options options) {
    return planner.alone(count, options.without(Option.LEARNERS), purpose).candidate().plan();
  }

  @Override
  public Function<Rows, double[]> fit(Options options, Rows training, long seed) {
    Assignment usual =
        new Planner(
                planner.registry(),
                planner.workers(),
                planner.encoder(),
                training,
                Optional.empty())
            .alone(training.size(), options, Problem.Purpose.ALONE);
    Member member =
        usual.load(
            new MemberJob(
                    usual,
                    training,
                    seed,
                    Snapshot.START,
                    Listener.SILENT,
                    (step, steps, loss, snapshot) -> {
                      if (listener.shouldStop()) {
                        throw new CancellationException("Training was stopped.");
                      }
                    })
                .run(Site.HERE)
                .weights(),
            List.of());
    return rows ->
        Member.votes(List.of(member), rows, List.of(IntStream.range(0, rows.size()).toArray()))
            .stream()
            .mapToDouble(vote -> vote.logLikelihood(task()))
            .toArray();
  }
}
