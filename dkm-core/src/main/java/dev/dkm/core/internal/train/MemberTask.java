package dev.dkm.core.internal.train;

import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.core.internal.model.Assignment;
import dev.dkm.network.train.Deadline;
import java.util.Optional;

/**
 * One member to train.
 *
 * @param name its candidate's number and its own, as in 0-2, which its checkpoint goes by
 */
record MemberTask(
    String name,
    Assignment assignment,
    Rows rows,
    long seed,
    Snapshot start,
    Optional<MemberMonitor.Validator> validator) {
  static String name(int candidate, int member) {
    return candidate + "-" + member;
  }

  /** The seed of one member. */
  static long seed(Options options, int member) {
    return KeyedRandom.key(options.get(Option.SEED).orElse(0), member);
  }

  Snapshot run(Snapshot from, Listener listener, Monitor monitor, Site site) {
    return new MemberJob(assignment, rows, seed, from, listener, monitor).run(site);
  }

  /** Its share of the time that is left. */
  Deadline within(Deadline whole, double share) {
    return whole.part(share, assignment.candidate().steps(), rows.size(), assignment.batch());
  }
}
