package dev.dkm.conv;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.Factories;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.WrittenKernels;
import dev.dkm.api.spi.learner.Candidate;
import dev.dkm.api.spi.learner.LearnerContext;
import dev.dkm.api.spi.learner.NetworkLearner;
import dev.dkm.api.spi.learner.Offer;
import dev.dkm.api.spi.learner.Problem;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A convolutional DKM in one dimension: on a table's curves as a part of its blend, or on arrays of
 * channels by time.
 */
final class SignalLearner implements NetworkLearner {
  static final String ID = "signal";
  private static final int FEWEST_TO_HOLD_OUT = 2000;

  @Override
  public List<Offer> offer(Problem problem) {
    Options options = problem.options();
    boolean arrays = problem.schema().spatial();
    boolean open = problem.isOpen() || options.get(Option.MODEL).filter(ID::equals).isPresent();
    List<Curve> curves =
        open
                && problem.purpose() != Problem.Purpose.NOISE
                && WrittenKernels.in(options).isEmpty()
                && !options.hasAny(Option.TIME_COLUMN)
            ? Curve.in(problem)
            : List.of();
    if (curves.isEmpty()) {
      return List.of();
    }
    boolean wanted =
        arrays
            || options.hasAny(ConvPlugin.SIGNAL)
            || (problem.purpose() == Problem.Purpose.BLEND && !options.hasAny(Option.INDUCING));
    return List.of(
        Offer.of(
            Candidate.of(Spec.of(ID)).withPlan(plan(problem.summary(), curves, options)),
            wanted ? Offer.SPECIALIST : Offer.IF_NAMED,
            RECIPES,
            "sparse"));
  }

  @Override
  public Optional<Set<String>> models(Factories factories) {
    return Optional.empty();
  }

  /** The library would train one uncalibrated model of arrays, as it does of images. */
  @Override
  public Options defaults(LearnerContext context) {
    int rows = context.summary().rows();
    if (!context.schema().spatial()
        || context.options().hasAny(Option.FOLDS, Option.VALIDATION, Option.CALIBRATION)) {
      return Options.DEFAULTS;
    }
    return rows < FEWEST_TO_HOLD_OUT
        ? Options.DEFAULTS.with(Option.FOLDS, Math.min(4, rows))
        : Options.DEFAULTS.with(Option.CALIBRATION, Pooled.heldOut(rows));
  }

  /** The default for images, on a line. */
  private static Plan plan(DataSummary data, List<Curve> curves, Options options) {
    int longest = curves.stream().mapToInt(Curve::count).max().orElseThrow();
    int positions = Math.min(longest, longest > 256 ? 40 : 24);
    Options sized =
        Options.DEFAULTS
            .with(ConvPlugin.WIDTHS, List.of(24, 24, 32))
            .with(ConvPlugin.UNITS, List.of(1))
            .with(Option.BATCH, 32)
            .with(Option.RATE, 0.003)
            .with(options)
            .without(Option.INDUCING)
            .without(Option.SELECTOR)
            .without(Option.LAYERS)
            .without(Option.TIME_LIMIT);
    Plan image =
        new Pooled()
            .plan(
                new DataSummary(
                    data.rows(),
                    Shape.image(1, positions, 3),
                    true,
                    data.task(),
                    data.outputs(),
                    data.conjugate()),
                sized.hasAny(Option.STEPS, Option.EPOCHS)
                    ? sized
                    : sized.with(Option.STEPS, Math.max(250, Math.min(2000, data.rows() / 3))));
    return new Plan(
        Spec.of(CurveInput.ID)
            .with("curves", Curve.text(curves))
            .with("positions", positions)
            .with("inducing", 24),
        image.layers().stream().map(SignalLearner::onLine).toList(),
        false,
        image.inducingCount(),
        image.outputPenalty(),
        List.of(),
        image.stages(),
        List.of());
  }

  private static Spec onLine(Spec layer) {
    return layer.id().equals("conv")
        ? layer.with("line", true)
        : layer.settings().get("branch") instanceof List<?> branch
            ? layer.with(
                "branch", branch.stream().map(Spec.class::cast).map(SignalLearner::onLine).toList())
            : layer;
  }
}
