package dev.dkm.graph;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.spi.Factories;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Settings;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.Stacks;
import dev.dkm.api.spi.Stage;
import dev.dkm.api.spi.WrittenKernels;
import dev.dkm.api.spi.learner.Candidate;
import dev.dkm.api.spi.learner.Graph;
import dev.dkm.api.spi.learner.Learner;
import dev.dkm.api.spi.learner.LearnerContext;
import dev.dkm.api.spi.learner.NetworkLearner;
import dev.dkm.api.spi.learner.Offer;
import dev.dkm.api.spi.learner.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * The graph DKM, or the GP on smoothed features. Their sizes were chosen on held-out nodes.
 *
 * @param nodes those of the training graph, for checking memory
 */
record GraphLearner(String id, int nodes) implements NetworkLearner {
  static final String DKM = "graph";
  static final String GP = "graph-gp";

  /**
   * Fewer labels than this get fewer layers, a harder pull and the remainder, or the Gram matrices
   * would learn them by heart.
   */
  private static final int MANY_LABELS = 3000;

  private static final double RATE = 0.1;

  /** Beyond so many nodes a step's gradient is so steady that half of the steps do. */
  private static final int MANY_NODES = 50_000;

  /** Float64 values that training keeps for each node, inducing point and layer. */
  private static final int KEPT = 8;

  static Function<Settings, Learner> of(String id) {
    return settings -> new GraphLearner(id, settings.integer("nodes", 0, 0, Integer.MAX_VALUE));
  }

  @Override
  public List<Offer> offer(Problem problem) {
    Options options = problem.options();
    boolean named = options.get(Option.MODEL).filter(id::equals).isPresent();
    Optional<Graph> graph = problem.rows().graph();
    if (graph.isEmpty() && named) {
      throw new InputException(
          "The model '%s' is for linked rows; give their links with --edges.", id);
    }
    if (graph.isEmpty()
        || problem.purpose() == Problem.Purpose.NOISE
        || options.hasAny(Option.STACK, Option.INPUT, Option.PRESET)) {
      return List.of();
    }
    int size = graph.get().links().rows();
    return List.of(
        Offer.of(
            Candidate.of(Spec.of(id).with("nodes", size))
                .withPlan(plan(problem.summary().rows(), size, options)),
            id.equals(DKM) ? Offer.SPECIALIST : Offer.USUAL + 1,
            RECIPES,
            "sparse",
            "gp"));
  }

  @Override
  public Optional<Set<String>> models(Factories factories) {
    return Optional.empty();
  }

  @Override
  public double check(LearnerContext context) {
    Plan plan = context.candidate().plan().orElseThrow();
    double bytes =
        NetworkLearner.super.check(context)
            + (double) Double.BYTES
                * KEPT
                * nodes
                * (plan.inducingCount() * Math.floorDiv(plan.layers().size(), 2)
                    + Math.min(64, context.schema().features().size()));
    // One member on a large graph keeps all threads busy, so a second would only take memory.
    return nodes > MANY_NODES ? Math.max(bytes, (double) Runtime.getRuntime().maxMemory()) : bytes;
  }

  private Plan plan(int labels, int size, Options options) {
    boolean deep = id.equals(DKM);
    boolean many = labels >= MANY_LABELS;
    int inducing = options.get(Option.INDUCING).orElse(deep ? 32 : 96);
    // A kernel on columns is for the table's learners.
    Spec kernel =
        Spec.of("kernel")
            .with(
                "kernel",
                options
                    .get(Option.KERNEL)
                    .filter(own -> !WrittenKernels.namesColumns(own))
                    .orElse(Spec.of("arccos")))
            .with("offset", 0.05);
    int depth =
        options
            .get(Option.LAYERS)
            .or(() -> options.get(Option.NU).map(List::size).filter(count -> count > 1))
            .orElse(many ? 4 : 2);
    List<Spec> layers = new ArrayList<>();
    for (double nu : deep ? Stacks.nu(options, depth, many ? 1 : 10) : List.<Double>of()) {
      layers.add(kernel.with("nugget", 1e-2).with("bias", 0.0).with("scaled", false));
      layers.add(
          Spec.of(GraphLayer.ID)
              .with("nu", nu)
              .with("inducing", inducing)
              .with("remainder", !many));
    }
    layers.add(
        kernel.with("nugget", 1e-3).with("linear", options.get(Option.LINEAR).orElse(!deep)));
    int steps = deep && many ? 240 : 100;
    Stage stage =
        Stage.of(
                options.without(Option.BATCH),
                labels,
                Spec.of("adam"),
                size > MANY_NODES ? steps / 2 : steps,
                labels,
                RATE)
            .scale(RateGroup.INDUCING, 0);
    return new Plan(
        Spec.of(GraphInput.ID)
            .with("inducing", inducing)
            .with("smoothed", !deep)
            .with("own", deep ? 0.5 : 0.8),
        layers,
        false,
        inducing,
        1,
        List.of(),
        List.of(stage),
        List.of());
  }
}
