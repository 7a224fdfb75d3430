package dev.dkm.core.internal.train;

import dev.dkm.api.Listener;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Examples;
import dev.dkm.engine.Workers;
import dev.dkm.engine.graph.Graphs;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Trains a run's members side by side, each from its checkpoint if it has one, and keeps them. */
final class Trainer {
  private final Registry registry;
  private final Workers workers;
  private final Checkpoints checkpoints;
  private final SharedListener listener;
  private final Map<String, TrainedMember> trained = new ConcurrentHashMap<>();
  private boolean resuming;

  /**
   * One member.
   *
   * @param name its candidate's number and its own, as in 0-2
   */
  @SuppressWarnings("ArrayRecordComponent") // Nothing changes it.
  record Job(
      String name,
      Blueprint blueprint,
      Examples examples,
      int[] rows,
      long seed,
      Snapshot start,
      Optional<MemberMonitor.Validator> validator) {
    static String name(int candidate, int member) {
      return candidate + "-" + member;
    }

    Training training(Registry registry, Workers workers, Listener listener, Snapshot from) {
      return new Training(
          registry,
          blueprint,
          LocalRows.of(registry, blueprint, examples, rows, seed, workers),
          seed,
          workers,
          listener,
          from);
    }
  }

  /** Starts the clock of a job, if it has one. */
  @FunctionalInterface
  interface Clocks {
    /** {@code rounds} counts the job itself and those that will follow it on the same threads. */
    Optional<Deadline> start(Job job, int rounds);
  }

  Trainer(
      Registry registry,
      Workers workers,
      Checkpoints checkpoints,
      SharedListener listener,
      boolean resuming) {
    this.registry = registry;
    this.workers = workers;
    this.checkpoints = checkpoints;
    this.listener = listener;
    this.resuming = resuming;
  }

  /** Trains those that are not done. */
  void train(List<Job> all, Clocks clocks) {
    List<Job> jobs = all.stream().filter(job -> !trained.containsKey(job.name)).toList();
    List<Snapshot> starts =
        jobs.stream().map(job -> checkpoints.load(job.name).orElse(job.start)).toList();
    long[] steps =
        IntStream.range(0, jobs.size())
            .mapToLong(
                i ->
                    starts.get(i).pace().isEmpty()
                        ? jobs.get(i).blueprint.steps()
                        : new Pace(starts.get(i).pace()).steps())
            .toArray();
    long done = starts.stream().mapToLong(Snapshot::step).sum();
    long total = Arrays.stream(steps).sum();
    listener.expect(total);
    listener.skip(done);
    if (resuming) {
      listener.note("Resuming from step " + done + " of " + total + ".");
      resuming = false;
    }
    int atOnce =
        Math.min(
            workers.count(),
            jobs.stream().mapToInt(job -> job.blueprint.concurrency()).min().orElse(1));
    workers.share(
        jobs.size(),
        atOnce,
        index -> {
          Job job = jobs.get(index);
          Optional<Deadline> deadline =
              clocks.start(job, (jobs.size() - index + atOnce - 1) / atOnce);
          Snapshot end =
              job.training(registry, workers, listener, starts.get(index))
                  .run(
                      new MemberMonitor(
                          job.name, steps[index], checkpoints, listener, deadline, job.validator));
          checkpoints.save(job.name, () -> end, false);
          trained.put(job.name, TrainedMember.of(end, job.blueprint, registry, workers));
        });
  }

  /** A candidate's first few members. */
  List<TrainedMember> members(int candidate, int count) {
    return IntStream.range(0, count).mapToObj(k -> member(candidate, k)).toList();
  }

  TrainedMember member(int candidate, int member) {
    return Graphs.at(trained, Job.name(candidate, member));
  }
}
