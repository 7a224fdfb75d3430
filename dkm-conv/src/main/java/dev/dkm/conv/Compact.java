package dev.dkm.conv;

import dev.dkm.api.Options;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.Spec;
import java.util.ArrayList;
import java.util.List;

/** Few, wide layers, with as many stages as it takes to bring the image down to about 8 by 8. */
final class Compact extends ImageRecipe {
  @Override
  public int suitability(DataSummary data, Options options) {
    return data.images() ? 50 : 0;
  }

  @Override
  Spec input(DataSummary data, Options options) {
    return Spec.of("patch-input")
        .with("inducing", (int) p("pm", 32))
        .with("size", (int) p("pk", 3))
        .with("stride", (int) p("ps", 1));
  }

  @Override
  List<Spec> body(DataSummary data, Options options, Parts parts) {
    List<Spec> layers = new ArrayList<>();
    for (String s : System.getProperty("t.arch", "u32s2,u32s1,u64s2,u64s1,u128s2").split(",")) {
      int m = Integer.parseInt(s.substring(1, s.indexOf('s')));
      int stride = s.charAt(s.length() - 1) - '0';
      layers.addAll(
          s.charAt(0) == 'u' ? parts.unit(m, stride) : List.of(parts.residual(m, stride)));
    }
    return layers;
  }

  @Override
  int defaultSteps(DataSummary data) {
    return steps(data, 10);
  }
}
