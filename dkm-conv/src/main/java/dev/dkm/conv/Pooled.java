package dev.dkm.conv;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.Stage;
import dev.dkm.api.spi.learner.Offer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Whitened patches, then stages of convolutions that open with max pooling. docs/images.md gives
 * the reasons.
 */
final class Pooled extends ImageRecipe {

  /** Patches are strided so that about this many lie along the longer side. */
  private static final double FIRST_SIDE = 32;

  private static final int LAST_SIDE = 6;
  private static final int MOST_PATCHES = 32;

  /**
   * Cosines between M inducing points shrink as the root of M, so the sharpness is this times that
   * root.
   */
  private static final double BEND = 0.8;

  /** Keeps the output layer's prior variance below 1. */
  private static final double OUTPUT_SCALE = 0.05;

  /** Sets of at least this many images take the larger batch. */
  private static final int MANY = 20_000;

  /**
   * A timed run that sees fewer examples than this needs more steps than the larger batch leaves
   * it.
   */
  private static final int LONG_RUN = 80_000;

  private static final int BRIEF_BATCH = 128;

  /**
   * Past so many steps the convolutions' rate falls as the cube root, so that they forget more
   * slowly.
   */
  private static final double QUICK_STEPS = 200;

  private static final int FEWEST_TO_CALIBRATE = 24;
  private static final int SMALL = 2000;
  private static final int FOLDS = 3;
  private static final int FEWEST_MEMBER_STEPS = 120;
  private static final double MOST_TO_CALIBRATE = 1000;
  private static final Spec STANDARDISE = Spec.of("standardise");

  /** One convolution's place in the stack. */
  private record Unit(int in, int out, int positions, boolean pooled) {
    /**
     * In multiply-adds for each image: the convolution, the Gram layer's products, the loops, and
     * the inducing side.
     */
    double cost(int batch) {
      return positions * (9.0 * in * out + 100 * out)
          + positions / (pooled ? 4.0 : 1) * 4 * out * out
          + 100.0 * in * out * out / batch;
    }
  }

  /** Options that were written for the layers or the schedule of compact leave it the default. */
  @Override
  public int suitability(DataSummary data, Options options) {
    boolean own =
        Stream.of(Option.STACK, Option.INPUT, Option.OPTIMISER)
                .anyMatch(option -> options.get(option).isPresent())
            || options.get(Option.ZCA).orElse(false)
            || options.get(Option.NU).filter(values -> values.size() > 1).isPresent();
    return !data.images() ? 0 : own ? Offer.USUAL - 20 : Offer.USUAL + 10;
  }

  /**
   * Smoothed labels train better, but only calibration makes their probabilities true. A small set
   * can spare too few images for that, so it is calibrated on folds.
   */
  @Override
  public Options defaults(DataSummary data, Options options) {
    Options held = Options.DEFAULTS;
    if (data.rows() >= FEWEST_TO_CALIBRATE
        && !options.hasAny(Option.FOLDS, Option.VALIDATION, Option.CALIBRATION)) {
      held =
          options
                  .get(ConvPlugin.REFIT)
                  .orElse(data.rows() < SMALL && !options.hasAny(Option.TIME_LIMIT, Option.PACE))
              ? held.with(ConvPlugin.REFIT, true).with(Option.FOLDS, FOLDS)
              : held.with(Option.CALIBRATION, heldOut(data.rows()));
    }
    if (held.hasAny(ConvPlugin.REFIT) && !options.hasAny(Option.EPOCHS)) {
      // Together the members make up for a shorter schedule.
      held =
          held.with(
              Option.STEPS,
              Math.max(FEWEST_MEMBER_STEPS, epochs(data) * data.rows() / batch(data) * 5 / 9));
    }
    Options all = held.with(options);
    boolean calibrated =
        all.get(Option.CALIBRATION).orElse(0.0) > 0
            || all.hasAny(Option.VALIDATION)
            || (all.get(ConvPlugin.REFIT).orElse(false) && all.get(Option.FOLDS).orElse(1) > 1);
    return calibrated && data.task() == Task.CLASSIFICATION
        ? held.with(Option.LIKELIHOOD, Spec.of("softmax").with("smoothing", 0.1))
        : held;
  }

  /** The share of a large set that calibrates its model. */
  static double heldOut(int rows) {
    return Math.min(0.1, MOST_TO_CALIBRATE / rows);
  }

  @Override
  public Options within(int steps, DataSummary data, Options options) {
    if (options.get(Option.STACK).isPresent()) {
      return super.within(steps, data, options);
    }
    int tried = stage(data, options).batch();
    double work = (double) steps * tried * cost(data, size(data, options), tried);
    PooledSize size =
        PooledSize.repaid(trial -> work / cost(data, trial.overridden(options), tried));
    PooledSize sized = size.overridden(options);
    boolean brief =
        work / cost(data, sized, tried) < LONG_RUN && options.get(Option.BATCH).isEmpty();
    int batch = brief ? Math.min(tried, BRIEF_BATCH) : tried;
    PooledSize unscaled = size.overridden(options.without(Option.SCALE));
    return Options.DEFAULTS
        .with(ConvPlugin.WIDTHS, unscaled.widths())
        .with(ConvPlugin.UNITS, unscaled.units())
        .with(Option.BATCH, batch)
        .with(Option.STEPS, (int) Math.max(1, work / cost(data, sized, batch) / batch));
  }

  @Override
  LayerSpecs parts(Options options) {
    return new LayerSpecs(
        options,
        Spec.of("normalised-quadratic"),
        Spec.of("conv").with("identity", true),
        Spec.of("gram"),
        0.001);
  }

  @Override
  Spec input(DataSummary data, Options options) {
    return Spec.of("whitened-patches")
        .with("inducing", patches(data))
        .with("size", patchSize(data))
        .with("stride", stride(data));
  }

  @Override
  List<Spec> layers(DataSummary data, Options options, LayerSpecs parts) {
    List<Spec> layers = new ArrayList<>();
    PooledSize size = size(data, options);
    for (List<Unit> stage : units(data, size)) {
      List<List<Spec>> specs = stage.stream().map(unit -> layers(unit, parts)).toList();
      layers.addAll(specs.get(0));
      for (int i = 1; i < specs.size(); i += 2) {
        layers.addAll(
            i + 1 < specs.size()
                ? List.of(LayerSpecs.residual(specs.get(i), specs.get(i + 1), List.of()))
                : specs.get(i));
      }
    }
    layers.addAll(
        List.of(
            kernel(size.widths().get(size.widths().size() - 1), parts),
            Spec.of("mean-pool"),
            STANDARDISE.with("scale", OUTPUT_SCALE)));
    return layers;
  }

  /** Small sets are visited more often, up to a point. */
  @Override
  int epochs(DataSummary data) {
    return Math.max(10, Math.min(80, 30_000 / data.rows()));
  }

  @Override
  int batch(DataSummary data) {
    return data.rows() >= MANY ? 256 : 64;
  }

  @Override
  Spec optimiser(int steps) {
    return Spec.of("muon").with("momentum", 0.6).with("renormalise", true).with("linear", true);
  }

  @Override
  List<Option<?>> foreign() {
    return List.of(Option.ZCA);
  }

  @Override
  double outputPenalty() {
    return 1;
  }

  /** Shifts slow learning down, which only pays once images come round again. */
  @Override
  int shift(Shape image, double epochs) {
    double share = epochs < MirrorCheck.FEWEST_EPOCHS ? 0 : epochs < 5 ? 1.0 / 32 : 1.0 / 16;
    return (int) Math.round(share * Math.min(image.height(), image.width()));
  }

  @Override
  Stage rates(Stage base) {
    return base.scale(
            RateGroup.MIXING, 45 * StrictMath.cbrt(Math.min(1, QUICK_STEPS / base.steps())))
        .scale(RateGroup.OUTPUT_MEAN, 9)
        .scale(RateGroup.HYPER, 2)
        .scale(RateGroup.GRAM, 0.2);
  }

  /**
   * A single timed model is first tried at the smallest size, whose steps are timed soonest.
   * Without a limit a larger size also takes longer, so it must repay twice over.
   */
  private PooledSize size(DataSummary data, Options options) {
    boolean trial =
        options.get(Option.TIME_LIMIT).isPresent() && options.get(Option.FOLDS).orElse(1) == 1;
    return PooledSize.repaid(size -> trial ? 0 : epochs(data) * (data.rows() / 2.0))
        .overridden(options);
  }

  private static double cost(DataSummary data, PooledSize size, int batch) {
    return units(data, size).stream()
        .flatMap(List::stream)
        .mapToDouble(unit -> unit.cost(batch))
        .sum();
  }

  /** Each stage's units. Small images are pooled in the last stages only. */
  private static List<List<Unit>> units(DataSummary data, PooledSize size) {
    int height = Math.floorDiv(data.features().height() - 1, stride(data)) + 1;
    int width = Math.floorDiv(data.features().width() - 1, stride(data)) + 1;
    int in = patches(data);
    List<List<Unit>> stages = new ArrayList<>();
    for (int s = 0; s < size.widths().size(); s++) {
      List<Unit> stage = new ArrayList<>();
      for (int u = 0; u < size.units().get(s); u++) {
        boolean pooled =
            u == 0 && Math.max(height, width) > LAST_SIDE << (size.widths().size() - 1 - s);
        stage.add(new Unit(in, size.widths().get(s), height * width, pooled));
        in = size.widths().get(s);
        height = pooled ? (height + 1) / 2 : height;
        width = pooled ? (width + 1) / 2 : width;
      }
      stages.add(stage);
    }
    return stages;
  }

  private static List<Spec> layers(Unit unit, LayerSpecs parts) {
    List<Spec> layers =
        new ArrayList<>(
            List.of(
                kernel(unit.in(), parts), parts.conv(unit.out(), 1), STANDARDISE, parts.gram()));
    if (unit.pooled()) {
      layers.add(2, Spec.of("max-pool"));
    }
    return layers;
  }

  private static Spec kernel(int inducing, LayerSpecs parts) {
    return parts
        .kernel(
            Spec.of("normalised-quadratic")
                .with("sharpness", Math.rint(10 * BEND * Math.sqrt(inducing)) / 10))
        .with("scaled", false);
  }

  private static int stride(DataSummary data) {
    return (int)
        Math.min(
            31,
            Math.max(
                1,
                Math.round(
                    Math.max(data.features().height(), data.features().width()) / FIRST_SIDE)));
  }

  /** A grey patch of 2 by 2 has too few directions. */
  private static int patchSize(DataSummary data) {
    return Math.max(stride(data), data.features().columns() == 1 ? 3 : 2);
  }

  private static int patches(DataSummary data) {
    return (int)
        Math.min(MOST_PATCHES, 2L * patchSize(data) * patchSize(data) * data.features().columns());
  }
}
