package dev.dkm.examples.programs;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.spi.Spec;
import java.util.List;

/** A layer stack written in Java: {@code CustomArchitecture FOLDER [STEPS]}. */
public final class CustomArchitecture {
  private CustomArchitecture() {}

  /** Prints the test accuracy. */
  public static void main(String[] args) {
    Spec kernel = Spec.of("kernel").with("kernel", "arccos").with("nugget", 1e-4);
    Spec conv = Spec.of("conv").with("inducing", 32).with("stride", 2);
    Spec gram = Spec.of("gram").with("nu", 0.001).with("dataGain", 10);
    Spec normalise = Spec.of("normalise");
    Options options =
        Options.DEFAULTS
            .with(Option.INPUT, Spec.of("patch-input").with("size", 5))
            .with(
                Option.STACK,
                List.of(kernel, conv, gram, normalise, kernel, Spec.of("nystrom-pool"), normalise));
    ImageRun.trainAndTest(args, options);
  }
}
