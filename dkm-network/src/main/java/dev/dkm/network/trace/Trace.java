package dev.dkm.network.trace;

import com.google.common.base.Suppliers;
import dev.dkm.api.InputException;
import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Op;
import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Given;
import dev.dkm.api.spi.InputLayer;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.learner.Graph;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.engine.Pass;
import dev.dkm.engine.Program;
import dev.dkm.engine.Workers;
import dev.dkm.engine.graph.Graphs;
import dev.dkm.engine.graph.Simplifier;
import dev.dkm.engine.linalg.Factoriser;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An architecture's layers traced into one graph, for one purpose. An output goes on top. */
public final class Trace {
  /** What the graph is for. */
  public enum Mode {
    /** Steps, with noise and group means. */
    TRAIN,
    /** Initial and frozen state: group means, but no noise. */
    SETTLE,
    /** Each example on its own. */
    PREDICT
  }

  private final Architecture architecture;
  final Weights weights;
  final Mode mode;
  final boolean learnsGrams;
  final Expr features;
  final Supplier<Graph> graph = Suppliers.memoize(this::graph);
  final Map<String, Expr> leaves = new HashMap<>();
  final Map<String, RateGroup> groups = new LinkedHashMap<>();
  final Map<String, Expr> scalars = new LinkedHashMap<>();
  final Map<String, Given> givens = new HashMap<>();
  final Map<String, Expr> frozen = new LinkedHashMap<>();
  private final List<Map.Entry<String, Expr>> penalties = new ArrayList<>();
  final List<Blocks> exposed = new ArrayList<>();

  /** The input layer's blocks, if they are inner products of the features. */
  @Nullable Blocks linear;

  /**
   * What the input layer makes of features before it compares them with its inducing inputs, if
   * anything.
   */
  @Nullable UnaryOperator<Expr> inducingSpace;

  /** The inducing inputs, if they are the batch's own rows. */
  @Nullable Expr batchRows;

  private final Map<Expr, String> places = new HashMap<>();
  private final Blocks top;

  public Trace(Architecture architecture, Weights weights, Mode mode, boolean learnsGrams) {
    this.architecture = architecture;
    this.weights = weights;
    this.mode = mode;
    this.learnsGrams = learnsGrams;
    this.features = Leaf.Data.FEATURES.expr(architecture.schema().features());
    InputLayer input =
        architecture.catalogue().create(InputLayer.class, architecture.plan().input());
    List<Layer> layers =
        architecture.plan().layers().stream()
            .map(spec -> architecture.catalogue().create(Layer.class, spec))
            .toList();

    Blocks blocks =
        trace("the input layer", () -> input.apply(features, new LayerScope(this, "input/")));
    linear =
        scalars.isEmpty()
                && !architecture.schema().spatial()
                && !architecture.plan().input().settings().containsKey("kernel")
            ? blocks
            : null;
    for (int i = 0; i < layers.size(); i++) {
      Layer layer = layers.get(i);
      Blocks below = blocks;
      String id = architecture.plan().layers().get(i).id();
      LayerScope scope = new LayerScope(this, (i + 1) + "." + id + "/");
      blocks = trace("layer " + (i + 1) + " (" + id + ")", () -> layer.apply(below, scope));
    }
    if (!blocks.t().shape().equals(Shape.row(1))) {
      throw new InputException(
          "The last layer gives %s, a row for each position; add a pooling layer.",
          blocks.ti().shape());
    }
    top = blocks;
  }

  public Architecture architecture() {
    return architecture;
  }

  public Weights weights() {
    return weights;
  }

  /** Rows of features, as the input layer keeps its inducing points. */
  public Matrix asInducing(Matrix rows) {
    return inducingSpace == null ? rows : weights.value(inducingSpace.apply(Expr.of(rows)));
  }

  /** Whether its inducing inputs lie among the features themselves. */
  public boolean keepsPlainInputs() {
    return inducingSpace == null;
  }

  /** Compiles data values, with all that they share worked out in plain Java. */
  public Pass<?> prepare(List<Expr> results, Workers workers) {
    return Program.prepare(
        ready(results), architecture.backend(1, workers, Factoriser.plain()), weights::write);
  }

  /** Data values at some rows, whose graph, if the layers mix rows, is the architecture's. */
  public List<double[]> values(List<Expr> results, Rows rows, Workers workers) {
    return architecture.graph().isEmpty()
        ? prepare(results, workers).rows(Batch.of(rows), workers)
        : atNodes(onGraph(results, workers), rows);
  }

  /** Data values at all nodes. */
  public List<Matrix> onGraph(List<Expr> results, Workers workers) {
    Rows nodes = graph.get().nodes();
    LayerScope scope = new LayerScope(this, "");
    return weights.evaluate(
        ready(results.stream().map(result -> scope.gather(result, nodes.size())).toList()),
        Batch.of(nodes),
        architecture.backend(nodes.size(), workers, Factoriser.plain()));
  }

  /** Some rows' share of those. */
  public static List<double[]> atNodes(List<Matrix> all, Rows rows) {
    int[] nodes = IntStream.range(0, rows.size()).map(rows::node).toArray();
    return all.stream()
        .map(
            values ->
                Matrix.of(nodes.length, values.columns(), (i, j) -> values.get(nodes[i], j))
                    .toArray())
        .toList();
  }

  /** The last layer's blocks. */
  public Blocks top() {
    return top;
  }

  /** What each layer, and the priors, take off the objective. */
  public Map<String, Expr> penalties() {
    return penalties.stream()
        .collect(
            Collectors.toMap(
                Map.Entry::getKey, Map.Entry::getValue, Expr::plus, LinkedHashMap::new));
  }

  void penalise(String owner, Expr penalty) {
    penalties.add(Map.entry(owner, penalty));
  }

  /**
   * The value of each scalar parameter under a prefix, and of each entry of a vector as {@code
   * NAME[0]} and so on.
   */
  public Map<String, Double> learned(String prefix) {
    Map<String, Double> learned = new LinkedHashMap<>();
    scalars.forEach(
        (key, value) -> {
          if (key.startsWith(prefix)) {
            String name = key.substring(prefix.length());
            double[] entries =
                value.columns() == 1
                    ? new double[] {weights.formula(value, List.of()).at()}
                    : weights.value(value).toArray();
            if (entries.length == 1) {
              learned.put(name, entries[0]);
            }
            IntStream.range(0, entries.length)
                .forEach(j -> learned.put(name + "[" + j + "]", entries[j]));
          }
        });
    return learned;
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

  /** The negative objective for each of {@code rows} rows, given the output's share of it. */
  public Expr loss(Expr fit, int rows) {
    return ready(
            List.of(
                penalties.stream()
                    .map(Map.Entry::getValue)
                    .reduce(fit.negate(), Expr::plus)
                    .div(rows)))
        .get(0);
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
    // Layers that factorise the same matrix share the first one's name, and so its work.
    Map<Expr, String> first = new HashMap<>();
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
                            first.computeIfAbsent(
                                node.input(0),
                                matrix -> places.getOrDefault(old, "the last layer"))))));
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

  private Graph graph() {
    if (architecture.graph().isPresent()) {
      return architecture.graph().get();
    }
    if (!architecture.mixesRows()) {
      throw new InputException(
          "A layer asks for the graph; have it say so in mixesRows(), and nest it in no other"
              + " layer.");
    }
    if (weights.hasSource()) {
      throw Architecture.unlinked();
    }
    return GivenGraph.lone(architecture.schema());
  }
}
