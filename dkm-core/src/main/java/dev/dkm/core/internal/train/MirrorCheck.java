package dev.dkm.core.internal.train;

import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.api.spi.Plan;
import dev.dkm.core.internal.model.Member;
import dev.dkm.core.internal.network.Batch;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.Examples;
import dev.dkm.core.internal.preprocess.TrainingData;
import dev.dkm.engine.KeyedRandom;
import dev.dkm.engine.Workers;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Whether training may mirror images. If an image and its mirror image are equally likely and have
 * the same label, a model trained without mirroring fits held-out images no better than their
 * mirror images, so each difference in log-likelihood is as likely to have either sign.
 */
public final class MirrorCheck {
  private static final int MOST_IMAGES = 2500;
  private static final double HELD_OUT = 0.25;
  private static final int STEPS = 50;
  private static final int BATCH = 32;

  /** An image that is seen only once gains nothing by mirroring. */
  private static final double FEWEST_EPOCHS = 1.5;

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
  public static Options settle(
      Registry registry,
      Workers workers,
      TrainingData prepared,
      Options options,
      Function<Options, Plan> planner,
      Listener listener) {
    if (!prepared.encoder().takesImages()
        || options.get(Option.FLIP).isPresent()
        || planner
            .apply(options)
            .augmentations()
            .equals(planner.apply(options.with(Option.FLIP, false)).augmentations())) {
      return options;
    }
    long visits =
        planner.apply(options).stages().stream()
            .mapToLong(stage -> (long) stage.steps() * stage.batch())
            .sum();
    if (visits < FEWEST_EPOCHS * prepared.data().rows()) {
      return options.with(Option.FLIP, false);
    }
    Optional<String> objection = objection(registry, workers, prepared, options, listener);
    objection.ifPresent(reason -> listener.note("Mirroring is off, since " + reason + "."));
    return options.with(Option.FLIP, objection.isEmpty());
  }

  private static Optional<String> objection(
      Registry registry,
      Workers workers,
      TrainingData prepared,
      Options options,
      Listener listener) {
    Encoder encoder = prepared.encoder();
    Examples examples = encoder.encode(prepared.data(), Listener.SILENT);
    if (examples.size() < FEWEST_IMAGES) {
      return Optional.of("there are too few images to check that it does no harm");
    }
    long seed = KeyedRandom.key(Fit.seed(options, 0), "mirror".hashCode());
    int[] rows =
        IntStream.of(KeyedRandom.of(seed, "rows").permutation(examples.size()))
            .limit(MOST_IMAGES)
            .toArray();
    int[] held = Arrays.copyOf(rows, (int) (HELD_OUT * rows.length));
    int[] training = Arrays.copyOfRange(rows, held.length, rows.length);
    Blueprint blueprint =
        Blueprint.of(
            registry,
            encoder,
            training.length,
            Options.DEFAULTS
                .with(Option.FLIP, false)
                .with(Option.STEPS, STEPS)
                .with(Option.BATCH, BATCH));
    Snapshot end =
        new Training(
                registry,
                blueprint,
                LocalRows.of(registry, blueprint, examples, training, seed, workers),
                seed,
                workers,
                Listener.SILENT,
                Snapshot.START)
            .run(
                (step, steps, loss, snapshot) -> {
                  if (listener.shouldStop()) {
                    throw new CancellationException("Training was stopped.");
                  }
                });
    Member member = TrainedMember.of(end, blueprint, registry, workers).member();
    double[] plain =
        member.logLikelihoods(examples, Batch.of(examples, held), encoder.targets(), workers);
    double[] mirrored =
        member.logLikelihoods(
            examples, Batch.of(examples, held).mirrored(), encoder.targets(), workers);
    boolean classes = encoder.targets().task() == Task.CLASSIFICATION;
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
