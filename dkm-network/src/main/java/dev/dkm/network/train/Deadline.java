package dev.dkm.network.train;

import dev.dkm.api.Option;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/** Works out how many steps a {@link Option#TIME_LIMIT} leaves. For one thread. */
public final class Deadline {
  /** The share of the limit to aim at, which leaves room for a slow end. */
  private static final double AIM = 0.98;

  /** Compiling the finished model and saving it. */
  private static final double CLOSING_SECONDS = 1;

  /** What predicting an example costs, in training examples, with the warm-up of its code. */
  private static final double FORWARD = 0.5;

  /** The most of the limit that the timing trial may take. */
  private static final double TRIAL = 0.12;

  /**
   * Steps look steady while the JIT still holds a core, so a trial takes at least this share of the
   * limit, up to these seconds.
   */
  private static final double LEAST_TRIAL = 0.02;

  private static final double WARM_SECONDS = 15;

  private final double limit;
  private final long begun;
  private final LongSupplier nanoTime;
  private final List<Double> seconds = new ArrayList<>();
  private double last;
  private double closingSteps;

  /** The steps of a member of an ensemble, which time can only cut. */
  private long planned = Integer.MAX_VALUE;

  public Deadline(double limit, long begun, LongSupplier nanoTime) {
    this.limit = limit;
    this.begun = begun;
    this.nanoTime = nanoTime;
  }

  /** Starts timing a training, after which so many examples are predicted. */
  public void start(int closingExamples, int batch) {
    closingSteps = FORWARD * closingExamples / batch;
    seconds.clear();
    last = elapsed();
  }

  /**
   * The clock of one of several members, which starts now and may take a share of the time left.
   */
  public Deadline part(double share, long steps, int rows, int batch) {
    Deadline part =
        new Deadline(
            (share * (AIM * limit - CLOSING_SECONDS - elapsed()) + CLOSING_SECONDS) / AIM,
            nanoTime.getAsLong(),
            nanoTime);
    part.planned = steps;
    part.start(rows, batch);
    return part;
  }

  public boolean isHalfSpent() {
    return elapsed() > limit / 2;
  }

  public void stepped() {
    double now = elapsed();
    seconds.add(now - last);
    last = now;
  }

  /** Whether the steps have stopped getting quicker, as they do once the JIT has compiled them. */
  public boolean isSteady() {
    double spent = seconds.stream().mapToDouble(step -> step).sum();
    int n = seconds.size();
    double least = Math.max(1, Math.min(WARM_SECONDS, LEAST_TRIAL * limit));
    return (n >= 2 && (spent > TRIAL * limit || elapsed() > 3 * TRIAL * limit))
        || (n >= 12 && spent > least && median(n - n / 3, n) > 0.9 * median(n / 3, n - n / 3));
  }

  /** The steps that the time left holds, at the speed of the later half of those so far. */
  public int stepsLeft() {
    return stepsOf(
        seconds.stream()
            .skip(seconds.size() / 2)
            .mapToDouble(step -> step)
            .average()
            .orElseThrow());
  }

  /**
   * The same after a trial. The JIT slows nearly all of its steps, so the quickest twentieth count.
   */
  public int stepsAfterTrial() {
    return stepsOf(seconds.stream().sorted().toList().get(seconds.size() / 20));
  }

  private int stepsOf(double step) {
    return (int)
        Math.max(
            1,
            Math.min(
                (double) planned - seconds.size(),
                (AIM * limit - CLOSING_SECONDS - elapsed()) / step - closingSteps));
  }

  private double elapsed() {
    return (nanoTime.getAsLong() - begun) / 1e9;
  }

  private double median(int from, int to) {
    return seconds.subList(from, to).stream().sorted().toList().get((to - from) / 2);
  }
}
