package dev.dkm.conv;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.Stage;
import dev.dkm.api.spi.learner.Offer;
import java.util.ArrayList;
import java.util.List;

/**
 * The papers' architecture: three stages of three residual blocks, each stage opening with stride
 * 2.
 */
final class ResNet20 extends ImageRecipe {
  /** What a branch first adds, as a share of its shortcut, so that the stack starts shallow. */
  private static final double BRANCH = 0.25;

  private static final double SHORT_RUN = 2000;

  @Override
  public int suitability(DataSummary data, Options options) {
    return data.images() ? Offer.USUAL - 10 : 0;
  }

  /** Whitening starts each Gram matrix far from its kernel, which a larger nu would soon undo. */
  @Override
  LayerSpecs parts(Options options) {
    return new LayerSpecs(
        options,
        Spec.of("normalised-gaussian").with("sharpness", 3),
        Spec.of("conv").with("centring", 1),
        Spec.of("gram").with("dataGain", 10),
        1e-6);
  }

  @Override
  Spec input(DataSummary data, Options options) {
    return patchInput(options).with("inducing", width(options));
  }

  @Override
  List<Spec> layers(DataSummary data, Options options, LayerSpecs parts) {
    List<Spec> layers = new ArrayList<>(parts.unit(width(options), 1, LayerSpecs.NORMALISE));
    for (int block = 0; block < 9; block++) {
      layers.add(block(parts, width(options) << (block / 3), block % 3));
    }
    // Without an intercept, a class whose features shrink to zero is stuck at even odds.
    Spec output = parts.kernel(Spec.of("arccos")).with("bias", 0.1);
    layers.addAll(List.of(Spec.of("mean-pool"), output, LayerSpecs.NORMALISE));
    return layers;
  }

  /** The block at a place in its stage. Each one before it has shrunk the shortcut's blocks. */
  private static Spec block(LayerSpecs parts, int inducing, int place) {
    Spec projection = Spec.of("conv").with("inducing", inducing).with("size", 1).with("stride", 2);
    double scale = Math.sqrt(BRANCH * Math.pow((1 + BRANCH) / 2, place));
    return LayerSpecs.residual(
        parts.unit(inducing, place == 0 ? 2 : 1, LayerSpecs.NORMALISE),
        parts.unit(inducing, 1, LayerSpecs.NORMALISE.with("scale", scale)),
        place == 0 ? List.of(projection, LayerSpecs.NORMALISE) : List.of());
  }

  @Override
  int epochs(DataSummary data) {
    return 20;
  }

  @Override
  double outputPenalty() {
    return 0.1;
  }

  /** No decay holds the scales and the Gram matrices, so in a long run they must wander less. */
  @Override
  Stage rates(Stage base) {
    double calm = Math.min(1, Math.sqrt(SHORT_RUN / base.steps()));
    return base.scale(RateGroup.MIXING, 4)
        .scale(RateGroup.OUTPUT_MEAN, 100)
        .scale(RateGroup.HYPER, calm)
        .scale(RateGroup.GRAM, 0.3 * calm);
  }

  private static int width(Options options) {
    return 16 * options.get(Option.SCALE).orElse(1);
  }
}
