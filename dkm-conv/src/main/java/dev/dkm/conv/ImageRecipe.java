package dev.dkm.conv;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Recipe;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.Stacks;
import dev.dkm.api.spi.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What the image presets share: the unit they are built from, augmentation and the rates. */
abstract class ImageRecipe implements Recipe {
  static final Spec NORMALISE = Spec.of("normalise");
  private static final double NU = 0.001;
  private static final int BATCH = 64;

  /** Makes a preset's layers with the user's options in them. */
  static final class Parts {
    private final Options options;
    private final List<Double> nu;
    private int grams;
    private int widest;
    Spec gram;

    private Parts(Options options, List<Double> nu) {
      this.options = options;
      this.nu = nu;
    }

    Spec kernel() {
      return Spec.of("kernel")
          .with("kernel", options.get(Option.KERNEL).orElse(Spec.of("arccos")))
          .with("nugget", 1e-4)
          .with("bias", p("bias", 0))
          .with("linear", p("lin", 0) > 0);
    }

    /** Kernel, 3x3 convolution, Gram layer, normalise. */
    List<Spec> unit(int inducing, int stride) {
      widest = Math.max(widest, inducing);
      Spec gram =
          Spec.of("gram")
              .with("nu", nu.get(grams++ % nu.size()))
              .with("dataGain", p("gain", p("std", 2) > 0 ? 0 : 10))
              .with("standardise", (int) p("std", 2))
              .with("stochastic", options.get(Option.STOCHASTIC).orElse(false))
              .with("taylor", options.get(Option.TAYLOR).orElse(false));
      this.gram = gram;
      Spec conv = Spec.of("conv").with("inducing", inducing).with("stride", stride);
      return p("norm", 0) > 0
          ? List.of(kernel(), conv, gram, NORMALISE)
          : List.of(kernel(), conv, gram);
    }

    /** Two units, averaged with a shortcut that only convolves if the size changes. */
    Spec residual(int inducing, int stride) {
      List<Spec> branch =
          Stream.concat(unit(inducing, stride).stream(), unit(inducing, 1).stream()).toList();
      Spec projection =
          Spec.of("conv").with("inducing", inducing).with("size", 1).with("stride", stride);
      return Spec.of("skip")
          .with("branch", branch)
          .with("shortcut", stride > 1 ? List.of(projection, NORMALISE) : List.of());
    }
  }

  /** The patch input. */
  abstract Spec input(DataSummary data, Options options);

  /** The layers between the patch input and the pooling. */
  abstract List<Spec> body(DataSummary data, Options options, Parts parts);

  abstract int defaultSteps(DataSummary data);

  @Override
  public String model() {
    return "conv";
  }

  @Override
  public Plan plan(DataSummary data, Options options) {
    for (Option<?> option : List.of(Option.LAYERS, Option.INDUCING, Option.SELECTOR)) {
      if (options.get(option).isPresent()) {
        throw new InputException(
            "%s does not apply to an image preset; use --scale, or a stack in --config.", option);
      }
    }
    Parts parts = new Parts(options, options.get(Option.NU).orElse(List.of(NU)));
    List<Spec> layers = new ArrayList<>(body(data, options, parts));
    Stacks.nu(options, parts.grams, NU);
    layers.addAll(
        p("top", 1) == 0
            ? List.of(Spec.of("mean-pool"), parts.kernel(), NORMALISE)
            : List.of(parts.kernel(), parts.gram, Spec.of("nystrom-pool"), NORMALISE));

    Shape shape = data.features();
    boolean colour = shape.columns() == 3;
    boolean flip = options.get(Option.FLIP).orElse(colour);
    int crop =
        options
            .get(Option.CROP)
            .orElse(Math.min(shape.height(), shape.width()) / (colour ? 8 : 16));
    String note =
        "Training shifts images by up to "
            + crop
            + " pixels and "
            + (flip
                ? "mirrors them (--no-flip stops that)."
                : "does not mirror them (--flip does).");
    Stage stage =
        Stage.of(
                options,
                data.rows(),
                Spec.of("adam").with("beta1", 0.8).with("beta2", 0.9),
                defaultSteps(data),
                BATCH,
                0.01)
            .scale(RateGroup.MIXING, p("mix", 10))
            .scale(RateGroup.OUTPUT_MEAN, p("out", 30))
            .scale(RateGroup.GRAM, p("gram", 3))
            .scale(RateGroup.INDUCING, p("ind", 1))
            .scale(RateGroup.HYPER, p("hyp", 1));
    return new Plan(
        input(data, options).with("zca", options.get(Option.ZCA).orElse(false)),
        layers,
        false,
        parts.widest,
        1.0 / data.outputs(),
        List.of(Spec.of("crop-flip").with("crop", crop).with("flip", flip)),
        List.of(stage),
        List.of(note));
  }

  static double p(String n, double d) {
    return Double.parseDouble(System.getProperty("t." + n, "" + d));
  }

  static int steps(DataSummary data, int epochs) {
    return Math.max(200, (int) ((long) epochs * data.rows() / BATCH));
  }
}
