package dev.dkm.core.internal.train;

import dev.dkm.api.Scores;
import dev.dkm.api.math.Matrix;
import dev.dkm.network.train.Deadline;
import dev.dkm.network.train.Pace;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Follows one member of a run: reports its progress, saves its checkpoints, times it and scores it.
 */
final class MemberMonitor implements Monitor {
  private final String name;
  private final Checkpoints checkpoints;
  private final SharedListener listener;
  private final Optional<Deadline> deadline;
  private final Optional<Validator> validator;
  private long planned;
  private long savedAt = System.nanoTime();

  /** Scores a member's weights on the validation rows, so many times. */
  record Validator(int checks, Function<Map<String, Matrix>, Scores> scores) {}

  MemberMonitor(
      String name,
      long planned,
      Checkpoints checkpoints,
      SharedListener listener,
      Optional<Deadline> deadline,
      Optional<Validator> validator) {
    this.name = name;
    this.planned = planned;
    this.checkpoints = checkpoints;
    this.listener = listener;
    this.deadline = deadline;
    this.validator = validator;
  }

  @Override
  public void stepped(long step, long steps, double loss, Supplier<Snapshot> snapshot) {
    listener.expect(steps - planned);
    planned = steps;
    listener.stepped(loss);
    boolean stop = listener.shouldStop();
    if (stop || checkpoints.isDue(step, savedAt)) {
      checkpoints.save(name, snapshot, stop);
      savedAt = System.nanoTime();
    }
    if (stop) {
      throw new CancellationException("Training was stopped.");
    }
  }

  @Override
  public Pace revise(Pace pace, long step) {
    deadline.ifPresent(Deadline::stepped);
    return deadline.map(clock -> pace.leaving(step, clock::stepsLeft)).orElse(pace);
  }

  @Override
  public int checks() {
    return validator.map(Validator::checks).orElse(0);
  }

  @Override
  public double score(long step, Map<String, Matrix> weights) {
    if (validator.isEmpty()) {
      return 0;
    }
    Scores scores = validator.get().scores().apply(weights);
    listener.note(
        "Validation at step "
            + step
            + ": "
            + scores.metrics().entrySet().stream()
                .limit(2)
                .map(
                    score ->
                        String.format(Locale.ROOT, "%s %.4g", score.getKey(), score.getValue()))
                .collect(Collectors.joining(", "))
            + ".");
    return scores.get("logLikelihood");
  }
}
