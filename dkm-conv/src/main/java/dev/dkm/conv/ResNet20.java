package dev.dkm.conv;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.Spec;
import java.util.ArrayList;
import java.util.List;

/**
 * The papers' architecture: three stages of three residual blocks, each stage opening with stride
 * 2.
 */
final class ResNet20 extends ImageRecipe {
  @Override
  public int suitability(DataSummary data, Options options) {
    return data.images() ? 40 : 0;
  }

  @Override
  Parts parts(Options options) {
    return new Parts(
        options,
        Spec.of("arccos"),
        Spec.of("conv").with("centring", 0.9),
        Spec.of("gram").with("dataGain", 10),
        List.of(Parts.NORMALISE));
  }

  @Override
  Spec input(DataSummary data, Options options) {
    return Spec.of("patch-input").with("inducing", width(options));
  }

  @Override
  List<Spec> layers(DataSummary data, Options options, Parts parts) {
    List<Spec> layers = new ArrayList<>(parts.unit(width(options), 1));
    for (int block = 0; block < 9; block++) {
      layers.add(parts.residual(width(options) << (block / 3), block % 3 == 0 ? 2 : 1));
    }
    // Without an intercept, a class whose features shrink to zero is stuck at even odds.
    Spec output = parts.kernel().with("bias", 0.1);
    layers.addAll(List.of(Spec.of("mean-pool"), output, Parts.NORMALISE));
    return layers;
  }

  @Override
  int epochs(DataSummary data) {
    return 20;
  }

  @Override
  double gramRate() {
    return 1;
  }

  private static int width(Options options) {
    return 16 * options.get(Option.SCALE).orElse(1);
  }
}
