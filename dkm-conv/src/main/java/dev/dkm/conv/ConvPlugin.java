package dev.dkm.conv;

import dev.dkm.api.spi.Augmentation;
import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.InputLayer;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.Plugin;
import dev.dkm.api.spi.Recipe;

/** Convolutional layers and presets. ServiceLoader finds this class. */
public final class ConvPlugin implements Plugin {
  @Override
  public int apiVersion() {
    return API_VERSION;
  }

  @Override
  public void register(Extensions extensions) {
    extensions.add(
        InputLayer.class,
        "patch-input",
        "Learned patches of scaled or whitened pixels (inducing, size, stride, standardise, zca)",
        PatchInput::new);
    extensions.add(
        Layer.class,
        "conv",
        "Mixes inducing points across a window (inducing, size, stride, centring)",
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
        "compact",
        "The default for images: a short stack, sized to the data",
        settings -> new Compact());
    extensions.add(
        Recipe.class,
        "resnet20",
        "The architecture of the convolutional DKM papers",
        settings -> new ResNet20());
  }
}
