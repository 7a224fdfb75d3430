package dev.dkm.conv;

import dev.dkm.api.Option;
import dev.dkm.api.spi.Augmentation;
import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.InputLayer;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.Plugin;
import dev.dkm.api.spi.Recipe;
import dev.dkm.api.spi.advice.Adviser;
import dev.dkm.api.spi.input.DataKind;
import dev.dkm.api.spi.learner.Learner;
import java.util.List;

/** Convolutional layers and presets. ServiceLoader finds this class. */
public final class ConvPlugin implements Plugin {
  /** The pooled preset's inducing points in each stage. */
  public static final Option<List<Integer>> WIDTHS =
      Option.whole(
              "widths", "M,M", "The inducing points in each stage of the pooled preset.", 2, 4096)
          .list();

  /** The pooled preset's convolutions in each stage. */
  public static final Option<List<Integer>> UNITS =
      Option.whole("units", "N,N", "The convolutions in each stage of the pooled preset.", 1, 9)
          .list();

  /**
   * A table's curves, each as the start of its columns' names and a star, or as {@code FIRST:LAST}.
   */
  public static final Option<List<String>> SIGNAL =
      Option.text(
              "signal",
              "A*,B*",
              "Columns that are one curve each, in the file's order. Default: long runs that are"
                  + " strongly correlated.")
          .list();

  /**
   * Whether the members of an ensemble of images take in all of them once their folds have
   * calibrated it.
   */
  public static final Option<Boolean> REFIT =
      Option.flag(
          "refit",
          "Calibrate on folds of the images, then train each member on all. Default: under 2,000,"
              + " with no time limit.");

  @Override
  public int apiVersion() {
    return API_VERSION;
  }

  @Override
  public void register(Extensions extensions) {
    extensions.add(
        DataKind.class, "images", "Pictures, or arrays of pixels", settings -> new ImageKind());
    extensions.add(
        InputLayer.class,
        "patch-input",
        "Learned patches of scaled or whitened pixels (inducing, size, stride, standardise, zca)",
        PatchInput::new);
    extensions.add(
        InputLayer.class,
        "whitened-patches",
        "Fixed axes of the whitened patches, with both signs (inducing, size, stride, floor)",
        WhitenedPatches::new);
    extensions.add(
        Layer.class,
        "conv",
        "Mixes inducing points across a window (inducing, size, stride, centring, identity, line)",
        Conv::new);
    extensions.add(
        Layer.class,
        "normalise",
        "Rescales the blocks by their mean diagonals, and by a learned factor (scale)",
        ConvLayers::normalise);
    extensions.add(
        Layer.class,
        "skip",
        "The average of two lists of layers (branch, shortcut)",
        ConvLayers::skip);
    extensions.add(
        Layer.class,
        "max-pool",
        "Each inducing point's best match in each square (size)",
        ConvLayers::maxPool);
    extensions.add(
        Layer.class,
        "mean-pool",
        "Averages over positions",
        settings -> (input, context) -> input.pooled());
    extensions.add(
        Layer.class,
        "nystrom-pool",
        "Averages over positions, with a Nystrom variance",
        settings -> ConvLayers::nystromPool);
    extensions.add(
        Augmentation.class,
        "crop-flip",
        "Random shifts and mirroring (crop, flip)",
        settings ->
            new CropFlip(settings.integer("crop", 4, 0, 1024), settings.flag("flip", true)));
    extensions.add(
        Recipe.class,
        "pooled",
        "The default for images: max pooling, sized to the data and the time",
        settings -> new Pooled());
    extensions.add(WIDTHS);
    extensions.add(UNITS);
    extensions.add(SIGNAL);
    extensions.add(REFIT);
    extensions.add(
        InputLayer.class,
        CurveInput.ID,
        "Learned patches of whitened windows along curves (curves, positions, inducing)",
        CurveInput::new);
    extensions.add(
        Learner.class,
        SignalLearner.ID,
        "A convolutional DKM on spectra, traces and channels by time",
        settings -> new SignalLearner());
    extensions.add(
        Learner.class,
        Refitting.ID,
        "A model of images that is calibrated on folds, and trained on all",
        settings -> new Refitting());
    extensions.add(
        Adviser.class,
        "regions",
        "Shapley values of an image's regions",
        settings -> new Regions());
    extensions.add(
        Recipe.class,
        "compact",
        "A short stack of strided convolutions",
        settings -> new Compact());
    extensions.add(
        Recipe.class,
        "resnet20",
        "The architecture of the convolutional DKM papers",
        settings -> new ResNet20());
  }
}
