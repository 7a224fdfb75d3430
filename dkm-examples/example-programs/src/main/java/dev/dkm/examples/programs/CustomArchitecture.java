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
    Spec kernel =
        Spec.of("kernel").with("kernel", "normalised-gaussian(sharpness=4)").with("bias", 0);
    Spec conv = Spec.of("conv").with("inducing", 32).with("stride", 2);
    Spec gram = Spec.of("gram").with("nu", 0.001).with("standardise", true);
    List<Spec> stack =
        List.of(kernel, conv, gram, kernel, gram, Spec.of("nystrom-pool"), Spec.of("normalise"));
    Options options =
        Options.DEFAULTS
            .with(Option.INPUT, Spec.of("patch-input").with("size", 5))
            .with(Option.STACK, stack);
    ImageRun.trainAndTest(args, options);
  }
}
