package dev.dkm.conv;

import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.input.Encoding;
import dev.dkm.api.spi.learner.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Whether training may mirror images. If an image and its mirror image are equally likely and have
 * the same label, a model trained without mirroring fits held-out images no better than their
 * mirror images, so each difference in log-likelihood is as likely to have either sign.
 */
final class MirrorCheck {
  private static final int MOST_IMAGES = 2500;
  private static final double HELD_OUT = 0.25;
  private static final int STEPS = 50;
  private static final int BATCH = 32;

  /** An image that is seen only once gains nothing by mirroring or shifting. */
  static final double FEWEST_EPOCHS = 1.5;

  /** Fewer held-out images cannot reach the bounds below. */
  private static final int FEWEST_IMAGES = 48;

  /** Standard scores that show harm: over all images, and within any one class. */
  private static final double OVERALL = 2.5;

  private static final double ONE_CLASS = 3.3;

  private MirrorCheck() {}

  /**
   * The options with {@link Option#FLIP} settled, if they leave it open and the recipe would
   * mirror.
   */
  static Options settle(Options options, Encoding.Trial trial, Shape shape, Listener listener) {
    Optional<Plan> plan = options.hasAny(Option.FLIP) ? Optional.empty() : trial.plan(options);
    if (plan.isEmpty()
        || plan.map(Plan::augmentations)
            .equals(trial.plan(options.with(Option.FLIP, false)).map(Plan::augmentations))) {
      return options;
    }
    long visits =
        plan.get().stages().stream().mapToLong(stage -> (long) stage.steps() * stage.batch()).sum();
    if (visits < FEWEST_EPOCHS * trial.rows().size()) {
      return options.with(Option.FLIP, false);
    }
    Optional<String> objection =
        objection(
            trial,
            shape,
            KeyedRandom.key(
                KeyedRandom.key(options.get(Option.SEED).orElse(0), 0), "mirror".hashCode()));
    objection.ifPresent(reason -> listener.note("Mirroring is off, since " + reason + "."));
    return options.with(Option.FLIP, objection.isEmpty());
  }

  private static Optional<String> objection(Encoding.Trial trial, Shape shape, long seed) {
    Rows examples = trial.rows();
    if (examples.size() < FEWEST_IMAGES) {
      return Optional.of("there are too few images to check that it does no harm");
    }

    int[] rows =
        IntStream.of(KeyedRandom.of(seed, "rows").permutation(examples.size()))
            .limit(MOST_IMAGES)
            .toArray();
    int[] held = Arrays.copyOf(rows, (int) (HELD_OUT * rows.length));
    int[] training = Arrays.copyOfRange(rows, held.length, rows.length);
    Function<Rows, double[]> fit =
        trial.fit(
            Options.DEFAULTS
                .with(Option.FLIP, false)
                .with(Option.STEPS, STEPS)
                .with(Option.BATCH, BATCH),
            examples.select(training),
            seed);
    double[] plain = fit.apply(examples.select(held));
    double[] mirrored = fit.apply(examples.select(held).changed(shape, ImageEncoding::mirror));
    boolean classes = trial.task() == Task.CLASSIFICATION;
    Map<Double, List<Double>> gains =
        IntStream.range(0, held.length)
            .boxed()
            .collect(
                Collectors.groupingBy(
                    i -> classes ? examples.target(held[i], 0) : 0,
                    TreeMap::new,
                    Collectors.mapping(i -> plain[i] - mirrored[i], Collectors.toList())));
    boolean harm =
        score(gains.values().stream().flatMap(List::stream).toList()) > OVERALL
            || gains.values().stream().anyMatch(gain -> score(gain) > ONE_CLASS);
    return harm
        ? Optional.of("a trial model fits held-out images better than their mirror images")
        : Optional.empty();
  }

  /** The sum over its standard deviation, were each sign a coin's toss. */
  private static double score(List<Double> gains) {
    return gains.stream().mapToDouble(gain -> gain).sum()
        / Math.sqrt(Double.MIN_NORMAL + gains.stream().mapToDouble(gain -> gain * gain).sum());
  }
}
