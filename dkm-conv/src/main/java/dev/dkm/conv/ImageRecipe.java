package dev.dkm.conv;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.Recipe;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.Stage;
import java.util.List;

/** What the image presets share: augmentation, the optimiser and its schedule. */
abstract class ImageRecipe implements Recipe {
  private static final int BATCH = 64;
  private static final int FEWEST_STEPS = 200;

  abstract LayerSpecs parts(Options options);

  /** The patch input. */
  abstract Spec input(DataSummary data, Options options);

  /** The layers after it. */
  abstract List<Spec> layers(DataSummary data, Options options, LayerSpecs parts);

  abstract int epochs(DataSummary data);

  /** The weight of the output layer's KL term, summed over the outputs. */
  abstract double outputPenalty();

  /** Gives each group its multiple of the base rate. */
  abstract Stage rates(Stage base);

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
    LayerSpecs parts = parts(options);
    List<Spec> layers = layers(data, options, parts);
    parts.checkNu();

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
    return new Plan(
        input(data, options).with("zca", options.get(Option.ZCA).orElse(false)),
        layers,
        false,
        parts.widest(),
        outputPenalty() / data.outputs(),
        List.of(Spec.of("crop-flip").with("crop", crop).with("flip", flip)),
        List.of(stage(data, options)),
        List.of(note));
  }

  private Stage stage(DataSummary data, Options options) {
    int usual = (int) Math.max(FEWEST_STEPS, (long) epochs(data) * data.rows() / BATCH);
    int steps = Stage.of(options, data.rows(), Spec.of("muon"), usual, BATCH, 0).steps();
    // The scale of a convolution's weights cancels, so decay only keeps their effective rate from
    // dwindling.
    Spec muon = Spec.of("muon").with("decay", Math.min(0.04, 1.5 / Math.sqrt(steps)));
    return rates(Stage.of(options, data.rows(), muon, usual, BATCH, 0.01));
  }
}
