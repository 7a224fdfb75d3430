package dev.dkm.core.internal.network;

import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.LayerContext;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.core.internal.builtin.Gaussian;
import dev.dkm.core.internal.graph.Graphs;
import dev.dkm.core.internal.graph.ScalarFormula;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The last layer: the latent function given the top kernel, and its fit to the targets. */
public abstract sealed class Output permits ExactOutput, VariationalOutput {
  final Network network;
  final Blocks top;
  final Likelihood likelihood;
  final Scope scope;

  /** One-hot for classes. */
  final Expr targets;

  final Expr knownNoise = Leaf.Data.KNOWN_NOISE.expr(Shape.row(1));

  /**
   * The latent function's mean, [rows, outputs], and the variance that those outputs share, [rows,
   * 1].
   */
  public record Latent(Expr mean, Expr variance) {}

  Output(Blocks top, Likelihood likelihood, Network network) {
    this.network = network;
    this.top = top;
    this.likelihood = likelihood;
    this.scope = new Scope(network, "output/");
    this.targets = Leaf.Data.TARGETS.expr(Shape.row(network.architecture.outputs()));
  }

  static Output of(Blocks top, Likelihood likelihood, Network network) {
    return network.architecture.exact() && likelihood instanceof Gaussian
        ? new ExactOutput(top, likelihood, network)
        : new VariationalOutput(top, likelihood, network);
  }

  /** One for each target, or one for all classes. */
  public abstract List<Latent> latents();

  /** The objective without the other layers' penalties, estimated from a batch. */
  abstract Expr objective(int rows, int batch);

  public Likelihood likelihood() {
    return likelihood;
  }

  /** A scalar likelihood for one target, with its learned values in place. */
  public Observation observation(int target) {
    ScalarLikelihood scalar = (ScalarLikelihood) likelihood;
    Scope parameters = (Scope) likelihoodScope(target);
    Expr y = Leaf.Data.TARGETS.expr(Shape.SCALAR);
    Expr f = Leaf.Data.FEATURES.expr(Shape.SCALAR);
    ToDoubleFunction<Expr> stored =
        leaf -> Graphs.at(network.weights.values(), ((Leaf.Stored) Leaf.of(leaf)).name()).get(0, 0);
    ScalarFormula density =
        new ScalarFormula(scalar.logDensity(y, f, parameters), List.of(y, f), stored);
    Map<String, Double> learned = new HashMap<>();
    network.scalars.forEach(
        (name, value) -> {
          if (name.startsWith(parameters.prefix())) {
            learned.put(
                name.substring(parameters.prefix().length()),
                new ScalarFormula(value, List.of(), stored).at());
          }
        });
    return new Observation(scalar, density, learned);
  }

  public LayerContext likelihoodScope(int target) {
    return new Scope(network, "likelihood" + target + "/");
  }

  /** The number of latents. */
  int count() {
    return likelihood instanceof ScalarLikelihood scalar
            && scalar.support() != ScalarLikelihood.Support.BINARY
        ? targets.columns()
        : 1;
  }
}
