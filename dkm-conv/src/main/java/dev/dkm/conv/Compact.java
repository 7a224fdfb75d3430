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
 * Few, wide layers, with as many halvings as it takes to bring the image down to 8 by 8 or less.
 */
final class Compact extends ImageRecipe {
  private static final int LAST_SIDE = 8;

  /** Sets of at least this many images repay more epochs, and in colour more width. */
  private static final int MANY = 20_000;

  @Override
  public int suitability(DataSummary data, Options options) {
    return data.images() ? Offer.USUAL : 0;
  }

  /** Cosines between many inducing points are small, and only a sharp kernel bends them enough. */
  @Override
  LayerSpecs parts(Options options) {
    return new LayerSpecs(
        options,
        Spec.of("normalised-gaussian").with("sharpness", 5),
        Spec.of("conv"),
        Spec.of("gram").with("standardise", true),
        0.001);
  }

  @Override
  Spec input(DataSummary data, Options options) {
    boolean large = side(data) > 2 * LAST_SIDE;
    return patchInput(options)
        .with("inducing", width(data, options))
        .with("size", large ? 5 : 3)
        .with("stride", large ? 2 : 1);
  }

  @Override
  List<Spec> layers(DataSummary data, Options options, LayerSpecs parts) {
    int side = side(data) > 2 * LAST_SIDE ? (side(data) + 1) / 2 : side(data);
    int first = width(data, options);
    int width = first;
    List<Spec> layers = new ArrayList<>(side <= 2 * LAST_SIDE ? parts.unit(width, 1) : List.of());
    do {
      width = Math.min(2 * width, 4 * first);
      side = (side + 1) / 2;
      layers.addAll(parts.unit(width, 2));
    } while (side > LAST_SIDE);
    layers.addAll(
        List.of(
            LayerSpecs.residual(parts.unit(width, 1), parts.unit(width, 1), List.of()),
            parts.kernel(),
            parts.gram(),
            Spec.of("nystrom-pool"),
            LayerSpecs.NORMALISE));
    return layers;
  }

  @Override
  int epochs(DataSummary data) {
    return data.rows() >= MANY ? 15 : 10;
  }

  @Override
  double outputPenalty() {
    return 1;
  }

  @Override
  Stage rates(Stage base) {
    return base.scale(RateGroup.MIXING, 10)
        .scale(RateGroup.OUTPUT_MEAN, 100)
        .scale(RateGroup.HYPER, 4)
        .scale(RateGroup.GRAM, 0.1);
  }

  private static int side(DataSummary data) {
    return Math.max(data.features().height(), data.features().width());
  }

  private static int width(DataSummary data, Options options) {
    boolean rich = data.features().columns() > 1 && data.rows() >= MANY;
    return (rich ? 48 : 32) * options.get(Option.SCALE).orElse(1);
  }
}
