package dev.dkm.core.internal.train;

import dev.dkm.core.internal.model.Assignment;
import dev.dkm.core.internal.model.Member;
import dev.dkm.engine.Workers;
import dev.dkm.engine.graph.Graphs;
import dev.dkm.network.train.Deadline;
import dev.dkm.network.train.Pace;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Trains a run's members side by side, each from its checkpoint if it has one, and keeps them. */
final class Trainer {
  private final Workers workers;
  private final Checkpoints checkpoints;
  private final SharedListener listener;
  private final Map<String, Trained> trained = new ConcurrentHashMap<>();
  private final Site site;
  private boolean resuming;

  /** A member at the end of its training. */
  record Trained(Assignment assignment, Member member, List<Integer> pace) {}

  /** Starts the clock of a task, if it has one. */
  @FunctionalInterface
  interface Clocks {
    /** {@code rounds} counts the task itself and those that will follow it on the same threads. */
    Optional<Deadline> start(MemberTask task, int rounds);
  }

  Trainer(
      Workers workers,
      Checkpoints checkpoints,
      SharedListener listener,
      Site site,
      boolean resuming) {
    this.site = site;
    this.workers = workers;
    this.checkpoints = checkpoints;
    this.listener = listener;
    this.resuming = resuming;
  }

  /** Trains those that are not done. */
  void train(List<MemberTask> all, Clocks clocks) {
    List<MemberTask> tasks =
        all.stream().filter(task -> !trained.containsKey(task.name())).toList();
    List<Snapshot> starts =
        tasks.stream().map(task -> checkpoints.load(task.name()).orElse(task.start())).toList();
    long[] steps =
        IntStream.range(0, tasks.size())
            .mapToLong(
                i ->
                    starts.get(i).pace().isEmpty()
                        ? tasks.get(i).assignment().candidate().steps()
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
            tasks.stream().mapToInt(task -> task.assignment().check()).min().orElse(1));
    workers.share(
        tasks.size(),
        atOnce,
        index -> {
          MemberTask task = tasks.get(index);
          Optional<Deadline> deadline =
              clocks.start(task, (tasks.size() - index + atOnce - 1) / atOnce);
          Snapshot end =
              task.run(
                  starts.get(index),
                  listener,
                  new MemberMonitor(
                      task.name(), steps[index], checkpoints, listener, deadline, task.validator()),
                  site);
          checkpoints.save(task.name(), () -> end, false);
          trained.put(
              task.name(),
              new Trained(
                  task.assignment(),
                  task.assignment().load(end.weights(), end.losses()),
                  end.pace()));
        });
  }

  /** A candidate's first few members. */
  List<Member> members(int candidate, int count) {
    return IntStream.range(0, count).mapToObj(k -> get(candidate, k).member()).toList();
  }

  Trained get(int candidate, int member) {
    return Graphs.at(trained, MemberTask.name(candidate, member));
  }
}
