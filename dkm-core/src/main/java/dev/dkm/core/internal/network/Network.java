package dev.dkm.core.internal.network;

import dev.dkm.api.InputException;
import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Op;
import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.InputLayer;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.core.internal.graph.Graphs;
import dev.dkm.core.internal.graph.Simplifier;
import dev.dkm.core.internal.plugin.Registry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** An architecture traced into one graph, for one purpose. */
public final class Network {
  /** What the graph is for. */
  public enum Mode {
    /** Steps, with noise and group means. */
    TRAIN,
    /** Initial and frozen state: group means, but no noise. */
    SETTLE,
    /** Each example on its own. */
    PREDICT
  }

  final Architecture architecture;
  final Weights weights;
  final Mode mode;
  final boolean learnsGrams;
  final Expr features;
  final Map<String, Expr> leaves = new HashMap<>();
  final Map<String, RateGroup> groups = new LinkedHashMap<>();
  final Map<String, Expr> scalars = new HashMap<>();
  final Map<String, Expr> frozen = new LinkedHashMap<>();
  final List<Expr> penalties = new ArrayList<>();
  final List<Blocks> exposed = new ArrayList<>();

  private final Map<Expr, String> places = new HashMap<>();
  private final Output output;

  public Network(
      Registry registry,
      Architecture architecture,
      Weights weights,
      Mode mode,
      boolean learnsGrams) {
    this.architecture = architecture;
    this.weights = weights;
    this.mode = mode;
    this.learnsGrams = learnsGrams;
    this.features = Leaf.Data.FEATURES.expr(architecture.features());
    InputLayer input = registry.create(InputLayer.class, architecture.input());
    List<Layer> layers =
        architecture.layers().stream().map(spec -> registry.create(Layer.class, spec)).toList();
    Likelihood likelihood = registry.create(Likelihood.class, architecture.likelihood());
    Blocks blocks =
        trace("the input layer", () -> input.apply(features, new Scope(this, "input/")));
    for (int i = 0; i < layers.size(); i++) {
      Layer layer = layers.get(i);
      Blocks below = blocks;
      String id = architecture.layers().get(i).id();
      Scope scope = new Scope(this, (i + 1) + "." + id + "/");
      blocks = trace("layer " + (i + 1) + " (" + id + ")", () -> layer.apply(below, scope));
    }
    if (!blocks.t().shape().equals(Shape.row(1))) {
      throw new InputException(
          "The last layer gives %s, a row for each position; add a pooling layer.",
          blocks.ti().shape());
    }
    output = Output.of(blocks, likelihood, this);
  }

  public Output output() {
    return output;
  }

  /** The representations that layers marked, from the input up. */
  public List<Blocks> exposed() {
    return exposed;
  }

  /** The rate group of each parameter. */
  public Map<String, RateGroup> groups() {
    return groups;
  }

  public Expr leaf(String name) {
    return Graphs.at(leaves, name);
  }

  /** The negative objective for each of {@code rows} rows, estimated from a batch. */
  public Expr loss(int rows, int batch) {
    Expr fit = output.objective(rows, batch);
    return ready(List.of(penalties.stream().reduce(fit.negate(), Expr::plus).div(rows))).get(0);
  }

  /** The state that layers asked for at the end of training. */
  public List<Expr> toFreeze() {
    return ready(List.copyOf(frozen.values()));
  }

  /** Computes and stores that state. */
  public void freeze(Function<List<Expr>, List<Matrix>> evaluate) {
    if (!frozen.isEmpty()) {
      Iterator<Matrix> values = evaluate.apply(toFreeze()).iterator();
      frozen.keySet().forEach(name -> weights.values().put(name, values.next()));
    }
  }

  /** The same values, simplified, and with each factorisation knowing its layer. */
  public List<Expr> ready(List<Expr> roots) {
    return Simplifier.fold(
        Graphs.rewrite(
            roots,
            (old, node) ->
                new Expr(
                    node.op() != Op.CHOLESKY
                        ? node
                        : new Node(
                            node.op(),
                            node.shape(),
                            node.structure(),
                            node.inputs(),
                            places.getOrDefault(old, "the last layer")))));
  }

  private Blocks trace(String place, Supplier<Blocks> layer) {
    try {
      Blocks blocks = layer.get();
      Graphs.order(List.of(blocks.ii(), blocks.ti(), blocks.t()), places::containsKey)
          .forEach(expr -> places.putIfAbsent(expr, place));
      return blocks;
    } catch (InputException e) {
      throw e.at("In " + place);
    }
  }
}
