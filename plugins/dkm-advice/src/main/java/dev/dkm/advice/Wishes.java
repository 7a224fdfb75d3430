package dev.dkm.advice;

import dev.dkm.api.Estimate;
import dev.dkm.api.InputException;
import dev.dkm.api.ModelInfo;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.api.math.Densities;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What the user is after.
 *
 * @param goals none when exploring
 * @param explored the target to learn about, when exploring
 * @param ranges what the limits leave of each target that has any
 * @param onInputs the other limits
 */
record Wishes(List<Goal> goals, int explored, List<Range> ranges, List<Limit> onInputs) {

  /** The values of a target that keep some limits. */
  record Range(int target, double low, double high, List<Limit> limits) {
    boolean holds(double y) {
      return limits.stream().allMatch(limit -> limit.holds(name -> y));
    }

    /** For a Gaussian target, from the tail in which it lies. */
    double logChance(double mean, double sd) {
      double spread = Math.max(sd, 1e-150);
      double below = (low - mean) / spread;
      double above = (high - mean) / spread;
      double wider = logCdf(below > 0 ? -below : above);
      return wider
          + Math.log(
              Math.max(Double.MIN_NORMAL, -Math.expm1(logCdf(below > 0 ? -above : below) - wider)));
    }

    /** For a measurement, which may be a count, or pile up at an end. */
    double chance(Estimate estimate) {
      return (Double.isInfinite(high) ? 1 : estimate.cdf(holds(high) ? high : Math.nextDown(high)))
          - (Double.isInfinite(low) ? 0 : estimate.cdf(holds(low) ? Math.nextDown(low) : low));
    }

    private static double logCdf(double z) {
      return Double.isInfinite(z) ? Math.min(0, z) : Densities.logNormalCdf(Math.max(-1e150, z));
    }
  }

  static Wishes of(ModelInfo info, Options options) {
    List<String> targets = info.targets();
    if (Stream.of(Option.MAXIMISE, Option.MINIMISE, Option.EXPLORE)
                .filter(flag -> options.get(flag).orElse(false))
                .count()
            + (options.get(AdvicePlugin.GOALS).orElse(List.of()).isEmpty() ? 0 : 1)
        != 1) {
      throw new InputException(
          "Say what to look for with one of --maximise, --minimise, --goals and --explore.");
    }
    List<Limit> limits =
        LimitText.all(options, Stream.concat(info.inputs().stream(), targets.stream()).toList());
    Predicate<Limit> onTarget = limit -> !Collections.disjoint(limit.weights().keySet(), targets);
    boolean exploring = options.get(Option.EXPLORE).orElse(false);
    if (info.task() == Task.CLASSIFICATION && (!exploring || limits.stream().anyMatch(onTarget))) {
      throw new InputException(
          "A classifier has no number to raise, lower or limit; use --explore.");
    }
    List<Goal> goals =
        exploring
            ? List.of()
            : options
                .get(AdvicePlugin.GOALS)
                .filter(texts -> !texts.isEmpty())
                .map(texts -> texts.stream().map(text -> Goal.parse(text, targets)).toList())
                .orElseGet(
                    () ->
                        List.of(
                            new Goal(
                                only(targets, options),
                                options.get(Option.MAXIMISE).orElse(false) ? 1 : -1,
                                0)));
    if (goals.stream().map(Goal::target).distinct().count() < goals.size()) {
      throw new InputException("--goals names a target twice; give each one goal.");
    }
    return new Wishes(
        goals,
        exploring ? only(targets, options) : -1,
        IntStream.range(0, targets.size())
            .boxed()
            .flatMap(target -> range(target, targets.get(target), limits).stream())
            .toList(),
        limits.stream().filter(onTarget.negate()).toList());
  }

  /** The targets that matter. */
  int[] targets() {
    return Stream.of(
            goals.stream().map(Goal::target),
            ranges.stream().map(Range::target),
            Stream.of(explored))
        .flatMap(some -> some)
        .mapToInt(target -> target)
        .filter(target -> target >= 0)
        .distinct()
        .toArray();
  }

  double[] scores(double[] targets) {
    return goals.stream().mapToDouble(goal -> goal.score(targets[goal.target()])).toArray();
  }

  boolean allows(double[] targets) {
    return ranges.stream().allMatch(range -> range.holds(targets[range.target]));
  }

  /** That the function keeps all limits on targets. */
  double logChance(double[] means, double[] sds) {
    double sum = 0;
    for (Range range : ranges) {
      sum += range.logChance(means[range.target], sds[range.target]);
    }
    return sum;
  }

  private static int only(List<String> targets, Options options) {
    List<String> named = targets.size() == 1 ? targets : options.get(Option.TARGET).orElse(targets);
    if (named.size() != 1 || !targets.contains(named.get(0))) {
      throw new InputException(
          "The model has the targets %s; name one with --target, or give --goals.",
          String.join(", ", targets));
    }
    return targets.indexOf(named.get(0));
  }

  private static Optional<Range> range(int target, String name, List<Limit> all) {
    List<Limit> own = all.stream().filter(limit -> limit.weights().containsKey(name)).toList();
    for (Limit limit : own) {
      if (limit.weights().size() > 1) {
        throw new InputException(
            "--subject-to has %s, which adds other columns to the target '%s'; limit a target"
                + " alone, or train on a column of that sum.",
            limit.text(), name);
      }
      if (limit.low() == limit.high()) {
        throw new InputException(
            "--subject-to has %s, which no measurement would meet exactly; give it a range, or use"
                + " --goals %s=VALUE.",
            limit.text(), name);
      }
    }
    Predicate<List<Limit>> canHold = some -> span(target, some).low < span(target, some).high;
    if (!canHold.test(own)) {
      throw new InputException(
          "No value of '%s' can meet %s together; loosen one.",
          name, Limit.texts(Limit.conflict(own, canHold)));
    }
    return Optional.of(span(target, own)).filter(range -> !own.isEmpty());
  }

  private static Range span(int target, List<Limit> limits) {
    double low = Double.NEGATIVE_INFINITY;
    double high = Double.POSITIVE_INFINITY;
    for (Limit limit : limits) {
      double weight = limit.weights().values().iterator().next();
      low = Math.max(low, Math.min(limit.low() / weight, limit.high() / weight));
      high = Math.min(high, Math.max(limit.low() / weight, limit.high() / weight));
    }
    return new Range(target, low, high, limits);
  }
}
