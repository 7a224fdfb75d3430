package dev.dkm.conv;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.Stacks;
import java.util.List;
import java.util.stream.Stream;

/** Makes a preset's layers with the user's options in them, and keeps count of what it has made. */
final class Parts {
  static final Spec NORMALISE = Spec.of("normalise");
  private static final double NU = 0.001;

  private final Options options;
  private final Spec kernel;
  private final Spec conv;
  private final Spec gram;
  private final List<Spec> afterGram;
  private int grams;
  private int widest;

  /** A unit is a kernel, a 3x3 convolution, a Gram layer and whatever follows that. */
  Parts(Options options, Spec kernel, Spec conv, Spec gram, List<Spec> afterGram) {
    this.conv = conv;
    this.options = options;
    this.kernel =
        Spec.of("kernel")
            .with("kernel", options.get(Option.KERNEL).orElse(kernel))
            .with("nugget", 1e-4)
            .with("bias", 0);
    this.gram =
        gram.with("stochastic", options.get(Option.STOCHASTIC).orElse(false))
            .with("taylor", options.get(Option.TAYLOR).orElse(false));
    this.afterGram = afterGram;
  }

  Spec kernel() {
    return kernel;
  }

  Spec gram() {
    List<Double> nu = options.get(Option.NU).orElse(List.of(NU));
    return gram.with("nu", nu.get(grams++ % nu.size()));
  }

  List<Spec> unit(int inducing, int stride) {
    widest = Math.max(widest, inducing);
    Spec sized = conv.with("inducing", inducing).with("stride", stride);
    return Stream.concat(Stream.of(kernel, sized, gram()), afterGram.stream()).toList();
  }

  /** Two units, averaged with a shortcut that only convolves if the size changes. */
  Spec residual(int inducing, int stride) {
    List<Spec> branch =
        Stream.concat(unit(inducing, stride).stream(), unit(inducing, 1).stream()).toList();
    Spec projection =
        Spec.of("conv").with("inducing", inducing).with("size", 1).with("stride", stride);
    return Spec.of("skip")
        .with("branch", branch)
        .with("shortcut", stride > 1 ? List.of(projection, NORMALISE) : List.of());
  }

  /** The largest inducing count. */
  int widest() {
    return widest;
  }

  /** Refuses a list of nu that does not match the Gram layers made. */
  void checkNu() {
    Stacks.nu(options, grams, NU);
  }
}
