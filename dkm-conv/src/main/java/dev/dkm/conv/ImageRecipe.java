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
import java.util.stream.Stream;

/** What the image presets share: augmentation, the optimiser and its schedule. */
abstract class ImageRecipe implements Recipe {

  private static final int FEWEST_STEPS = 200;

  abstract LayerSpecs parts(Options options);

  /** The input layer. */
  abstract Spec input(DataSummary data, Options options);

  /** The layers after it. */
  abstract List<Spec> layers(DataSummary data, Options options, LayerSpecs parts);

  /** The options that only other presets read. */
  List<Option<?>> foreign() {
    return List.of(ConvPlugin.WIDTHS, ConvPlugin.UNITS);
  }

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

    Stage stage = stage(data, options);
    boolean flip = options.get(Option.FLIP).orElse(data.features().columns() == 3);
    int crop =
        options
            .get(Option.CROP)
            .orElse(shift(data.features(), (double) stage.steps() * stage.batch() / data.rows()));
    String note =
        (crop == 0
                ? "Training does not shift images"
                : "Training shifts images by up to " + crop + (crop == 1 ? " pixel" : " pixels"))
            + " and "
            + (flip
                ? "mirrors them (--no-flip stops that)."
                : "does not mirror them (--flip does).");
    return new Plan(
        input(data, options),
        layers,
        false,
        parts.widest(),
        outputPenalty() / data.outputs(),
        List.of(Spec.of("crop-flip").with("crop", crop).with("flip", flip)),
        List.of(stage),
        Stream.concat(
                Stream.of(note),
                foreign().stream()
                    .filter(option -> options.get(option).isPresent())
                    .map(option -> option + " has no effect on this preset."))
            .toList());
  }

  /** The most pixels by which a training of so many epochs shifts an image. */
  int shift(Shape image, double epochs) {
    return Math.min(image.height(), image.width()) / (image.columns() == 3 ? 8 : 16);
  }

  static Spec patchInput(Options options) {
    return Spec.of("patch-input").with("zca", options.get(Option.ZCA).orElse(false));
  }

  int batch(DataSummary data) {
    return 64;
  }

  /**
   * The scale of a convolution's weights cancels, so decay only keeps their effective rate from
   * dwindling.
   */
  Spec optimiser(int steps) {
    return Spec.of("muon").with("decay", Math.min(0.04, 1.5 / Math.sqrt(steps)));
  }

  final Stage stage(DataSummary data, Options options) {
    int usual = (int) Math.max(FEWEST_STEPS, (long) epochs(data) * data.rows() / batch(data));
    int steps = Stage.of(options, data.rows(), optimiser(usual), usual, batch(data), 0).steps();
    return rates(Stage.of(options, data.rows(), optimiser(steps), usual, batch(data), 0.01));
  }
}
