package dev.dkm.api.spi;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Pieces that recipes and their layers share. */
public final class Stacks {

  private Stacks() {}

  /** The blocks of features and inducing inputs, with a learned scale for each column. */
  public static Blocks scaledInput(Expr features, Expr inducing, Parameters parameters) {
    Expr row = Matrices.reshape(features, Shape.row(features.shape().size()));
    Expr scale =
        parameters
            .matrix("scale", RateGroup.HYPER, random -> Matrix.filled(1, row.columns(), 0))
            .exp();
    return Blocks.of(row.times(scale), inducing.times(scale));
  }

  /**
   * The blocks of the kernel that an input layer was given if it has one, and otherwise {@link
   * #scaledInput}.
   */
  public static Blocks input(
      List<ColumnKernel> kernels, Expr features, Expr inducing, LayerContext context) {
    return kernels.isEmpty()
        ? scaledInput(features, inducing, context)
        : context.apply(kernels.get(0), features, inducing);
  }

  /** Each Gram layer's nu: the user's one value or list, or else the fallback. */
  public static List<Double> nu(Options options, int layers, double fallback) {
    List<Double> given = options.get(Option.NU).orElse(List.of(fallback));
    if (given.size() != 1 && given.size() != layers) {
      throw new InputException(
          "--nu has %d values for %d layers; give one value, or one for each layer.",
          given.size(), layers);
    }
    return given.size() == 1 ? Collections.nCopies(layers, given.get(0)) : given;
  }

  /**
   * The layers of a table model: a kernel, then a Gram layer and a kernel for each of {@link
   * Option#LAYERS}.
   *
   * @param model {@code gp} has no Gram layer, and {@code deep-kernel} has an infinite nu
   * @param defaults a kernel, a number of layers and one nu, for what the user leaves open
   * @param gram the Gram layer, which takes the setting {@code nu}
   */
  public static List<Spec> table(String model, Options options, Options defaults, Spec gram) {
    Spec kernel =
        Spec.of("kernel")
            .with("kernel", defaults.with(options).get(Option.KERNEL).orElseThrow())
            .with("linear", options.get(Option.LINEAR).orElse(true));
    int listed =
        options
            .get(Option.NU)
            .map(List::size)
            .filter(size -> size > 1)
            .or(() -> defaults.get(Option.LAYERS))
            .orElseThrow();
    int depth = options.get(Option.LAYERS).orElse(listed);
    List<Double> nus =
        switch (model) {
          case "gp" -> List.of();
          case "deep-kernel" -> Collections.nCopies(depth, Double.POSITIVE_INFINITY);
          default -> nu(options, depth, defaults.get(Option.NU).orElseThrow().get(0));
        };
    boolean chosen = options.get(Option.KERNEL).isPresent();
    List<Spec> layers = new ArrayList<>(List.of(chosen ? kernel.with("lift", true) : kernel));
    for (double nu : nus) {
      layers.add(gram.with("nu", nu));
      layers.add(kernel);
    }
    return layers;
  }

  /** Refuses a kernel that is not valid in so many dimensions. */
  public static void checkDimensions(Kernel kernel, long dimensions) {
    if (kernel.mostDimensions() < Math.min(dimensions, Integer.MAX_VALUE)) {
      throw new InputException(
          "The kernel is valid in at most %d dimensions, and here it would have %s; put it on that"
              + " many columns, as in --kernel 'ID[a]'.",
          kernel.mostDimensions(), dimensions < Integer.MAX_VALUE ? dimensions : "any number");
    }
  }
}
