package dev.dkm.conv;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.Stacks;
import java.util.List;
import java.util.stream.Stream;

/** Makes a preset's layers with the user's options in them, and keeps count of what it has made. */
final class LayerSpecs {
  static final Spec NORMALISE = Spec.of("normalise");

  private final Options options;
  private final Spec kernel;
  private final Spec conv;
  private final Spec gram;
  private final double nu;
  private int grams;
  private int widest;

  /** The kernel and nu are defaults, which the options override. */
  LayerSpecs(Options options, Spec kernel, Spec conv, Spec gram, double nu) {
    this.conv = conv;
    this.options = options;
    this.kernel = kernel(kernel);
    this.gram =
        gram.with("stochastic", options.get(Option.STOCHASTIC).orElse(false))
            .with("taylor", options.get(Option.TAYLOR).orElse(false));
    this.nu = nu;
  }

  Spec kernel() {
    return kernel;
  }

  /** A kernel layer with a default of its own. */
  Spec kernel(Spec usual) {
    return Spec.of("kernel")
        .with("kernel", options.get(Option.KERNEL).orElse(usual))
        .with("nugget", 1e-4)
        .with("bias", 0);
  }

  Spec gram() {
    List<Double> values = options.get(Option.NU).orElse(List.of(nu));
    return gram.with("nu", values.get(grams++ % values.size()));
  }

  /** A 3x3 convolution. */
  Spec conv(int inducing, int stride) {
    widest = Math.max(widest, inducing);
    return conv.with("inducing", inducing).with("stride", stride);
  }

  /** A kernel, a 3x3 convolution, a Gram layer, and then any other layers given. */
  List<Spec> unit(int inducing, int stride, Spec... after) {
    Spec sized = conv(inducing, stride);
    return Stream.concat(Stream.of(kernel, sized, gram()), Stream.of(after)).toList();
  }

  /** Two units, averaged with a shortcut. */
  static Spec residual(List<Spec> first, List<Spec> second, List<Spec> shortcut) {
    return Spec.of("skip")
        .with("branch", Stream.concat(first.stream(), second.stream()).toList())
        .with("shortcut", shortcut);
  }

  /** The largest inducing count. */
  int widest() {
    return widest;
  }

  /** Refuses a list of nu that does not match the Gram layers made. */
  void checkNu() {
    Stacks.nu(options, grams, nu);
  }
}
