package dev.dkm.core.internal.train;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.InputLayer;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.Optimiser;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Recipe;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.Stage;
import dev.dkm.core.internal.format.RunFile;
import dev.dkm.core.internal.network.Architecture;
import dev.dkm.core.internal.output.SolvedOutput;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.plugin.Usage;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.SideInput;
import dev.dkm.core.internal.preprocess.Targets;
import dev.dkm.core.internal.solve.Solver;
import dev.dkm.engine.Precision;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A recipe's plan with the user's overrides, checked before any training. */
public record Blueprint(
    String model,
    String preset,
    Plan plan,
    Architecture architecture,
    int rows,
    Map<String, String> plugins) {
  /** Float64 matrices of M by M that training keeps for each layer, optimiser included. */
  private static final int MATRICES_PER_LAYER = 22;

  /** The blueprint for models that each train on about {@code rows} rows. */
  public static Blueprint of(Registry plugins, Encoder encoder, int rows, Options options) {
    Registry registry = plugins.with(options.asMap());
    Targets targets = encoder.targets();
    boolean images = encoder.takesImages();
    Usage used = new Usage();
    Spec likelihood = likelihood(encoder, options);
    registry.create(Likelihood.class, likelihood, used);
    DataSummary summary = summary(registry, encoder, rows, options);
    Optional<Spec> columns =
        ColumnPlans.kernel(registry, options).filter(kernel -> options.get(Option.INPUT).isEmpty());
    String preset =
        Recipes.choose(
            registry, summary, columns.isPresent() ? ColumnPlans.sized(summary, options) : options);
    Recipe recipe = registry.create(Recipe.class, Recipes.spec(preset));
    Plan plan =
        columns
            .map(kernel -> ColumnPlans.plan(recipe, summary, kernel, options))
            .orElseGet(() -> recipe.plan(summary, options));
    if (plan.exact() && options.get(Option.INPUT).isPresent()) {
      throw new InputException(
          "An exact model has its own input layer; drop \"input\", or use --model sparse.");
    }
    Architecture architecture =
        new Architecture(
            plan.input().id().equals(Architecture.FULL_RANK)
                ? plan.input()
                : options.get(Option.INPUT).orElse(plan.input()),
            options.get(Option.STACK).orElse(plan.layers()),
            likelihood,
            encoder.features(),
            targets.outputs(),
            plan.exact(),
            plan.outputPenalty(),
            images,
            images ? Precision.FLOAT32 : Precision.FLOAT64,
            encoder.sides().stream().map(SideInput::name).toList(),
            used.options(),
            encoder.inputs(),
            targets.scalings().size() == 1 ? targets.scalings().get(0).sd() : 1);
    if (architecture.isFullRank()) {
      checkFullRank(plan, architecture, registry);
    }
    Blueprint blueprint =
        new Blueprint(recipe.model(), preset, plan, architecture, rows, used.sources());
    // Before the layers, whose own limits say less about the remedy.
    blueprint.checkMemory();
    registry.create(InputLayer.class, architecture.input(), used);
    architecture.layers().forEach(layer -> registry.create(Layer.class, layer, used));
    for (Stage stage : plan.stages()) {
      if (registry.create(Optimiser.class, stage.optimiser()).needsFixedObjective()
          && stage.batch() < rows) {
        throw new InputException(
            "The optimiser %s needs all rows in every step; add --batch %d, or use adam.",
            stage.optimiser().id(), rows);
      }
    }
    return blueprint;
  }

  private static void checkFullRank(Plan plan, Architecture architecture, Registry registry) {
    if (!plan.input().equals(architecture.input()) || !architecture.layers().isEmpty()) {
      throw new InputException(
          "A full-rank layer stands alone; use --model full-rank, without a \"stack\".");
    }
    if (!SolvedOutput.takes(
        architecture.likelihood(), registry.create(Likelihood.class, architecture.likelihood()))) {
      throw new InputException(
          "A full-rank model takes the gaussian, bernoulli or softmax likelihood, not %s; use"
              + " --model auto.",
          architecture.likelihood().id());
    }
  }

  Blueprint withStages(List<Stage> stages) {
    return new Blueprint(
        model,
        preset,
        new Plan(
            plan.input(),
            plan.layers(),
            plan.exact(),
            plan.inducingCount(),
            plan.outputPenalty(),
            plan.augmentations(),
            stages,
            plan.notes()),
        architecture,
        rows,
        plugins);
  }

  /** The same model for another number of rows, where a full batch stays one. */
  Blueprint withRows(int count) {
    List<Stage> stages =
        plan.stages().stream()
            .map(
                stage ->
                    new Stage(
                        stage.optimiser(),
                        stage.steps(),
                        stage.batch() >= rows ? count : stage.batch(),
                        stage.rates()))
            .toList();
    return new Blueprint(model, preset, withStages(stages).plan, architecture, count, plugins);
  }

  /** What a recipe is told of the data. */
  static DataSummary summary(Registry registry, Encoder encoder, int rows, Options options) {
    boolean conjugate =
        registry.create(Likelihood.class, likelihood(encoder, options)).isConjugate();
    return new DataSummary(
        rows,
        encoder.features(),
        encoder.takesImages(),
        encoder.targets().task(),
        encoder.targets().outputs(),
        conjugate);
  }

  static Blueprint of(RunFile.CandidateEntry entry) {
    RunFile.PlanEntry plan = entry.plan();
    List<Stage> stages =
        plan.stages().stream()
            .map(
                stage ->
                    new Stage(
                        stage.optimiser(),
                        stage.steps(),
                        stage.batch(),
                        stage.rates().entrySet().stream()
                            .collect(
                                Collectors.toMap(
                                    rate -> RateGroup.valueOf(rate.getKey()),
                                    Map.Entry::getValue))))
            .toList();
    return new Blueprint(
        entry.model(),
        entry.preset(),
        new Plan(
            plan.input(),
            plan.layers(),
            plan.exact(),
            plan.inducingCount(),
            plan.outputPenalty(),
            plan.augmentations(),
            stages,
            plan.notes()),
        Architecture.of(entry.architecture()),
        entry.rows(),
        entry.plugins());
  }

  RunFile.CandidateEntry toEntry() {
    List<RunFile.StageEntry> stages = new ArrayList<>();
    for (Stage stage : plan.stages()) {
      Map<String, Double> rates = new TreeMap<>();
      stage.rates().forEach((group, rate) -> rates.put(group.name(), rate));
      stages.add(new RunFile.StageEntry(stage.optimiser(), stage.steps(), stage.batch(), rates));
    }
    return new RunFile.CandidateEntry(
        model,
        preset,
        new RunFile.PlanEntry(
            plan.input(),
            plan.layers(),
            plan.exact(),
            plan.inducingCount(),
            plan.outputPenalty(),
            plan.augmentations(),
            stages,
            plan.notes()),
        architecture.toEntry(),
        rows,
        plugins);
  }

  static Spec likelihood(Encoder encoder, Options options) {
    String classes =
        encoder.targets().outputs() == 2 && !encoder.takesImages() ? "bernoulli" : "softmax";
    Spec likelihood =
        options
            .get(Option.LIKELIHOOD)
            .orElse(Spec.of(encoder.targets().task() == Task.REGRESSION ? "gaussian" : classes));
    if (options.get(Option.NOISE).filter("learned"::equals).isEmpty()) {
      return likelihood;
    }
    if (!likelihood.id().equals("gaussian")
        && !likelihood.id().equals(Architecture.VARYING_NOISE)) {
      throw new InputException(
          "--noise learned needs regression with the gaussian likelihood, and this model has %s;"
              + " drop it.",
          likelihood.id());
    }
    if (encoder.targets().log() || options.get(Option.NOISE_COLUMN).isPresent()) {
      throw new InputException(
          "With --log-target or --noise-column, only the default blend can learn the noise; drop"
              + " the options that choose a model.");
    }
    return Spec.of(Architecture.VARYING_NOISE);
  }

  public long steps() {
    return plan.stages().stream().mapToLong(Stage::steps).sum();
  }

  /** The examples in each step of the first stage. */
  int batch() {
    return plan.stages().get(0).batch();
  }

  /** How many such models the heap can train at once. */
  public int concurrency() {
    return architecture.images()
        ? 1
        : (int)
            Math.max(
                1,
                Math.min(
                    1024,
                    Runtime.getRuntime().maxMemory() / (bytes(plan.inducingCount()) + solving())));
  }

  /** The memory that finishing takes beyond training's. */
  double solving() {
    return architecture.isFullRank() ? 2 * Solver.bytes(rows) : 0;
  }

  private double bytes(double inducing) {
    // Training an image model keeps about this much for each convolution, most being narrower than
    // the widest.
    double layers =
        architecture.images()
            ? 2.5 * Math.max(1, convolutions(architecture.layers()))
            : architecture.layers().size() / 2.0 + 0.5;
    return inducing * inducing * Double.BYTES * MATRICES_PER_LAYER * layers;
  }

  private static long convolutions(List<?> layers) {
    return layers.stream()
        .mapToLong(
            layer ->
                layer instanceof Spec spec
                    ? (spec.settings().containsKey("inducing") ? 1 : 0)
                        + spec.settings().values().stream()
                            .mapToLong(
                                value -> value instanceof List<?> nested ? convolutions(nested) : 0)
                            .sum()
                    : 0)
        .sum();
  }

  private void checkMemory() {
    double heap = Runtime.getRuntime().maxMemory();
    if (bytes(plan.inducingCount()) > heap) {
      int fits = (int) Math.sqrt(0.8 * heap / bytes(1));
      throw new InputException(
          "%s needs about %.1f GB and Java has %.1f GB; use %s.",
          plan.exact()
              ? "An exact model on " + rows + " rows"
              : "A model with " + plan.inducingCount() + " inducing points",
          bytes(plan.inducingCount()) / 1e9,
          heap / 1e9,
          plan.exact()
              ? "--model sparse, or --limit " + fits
              : architecture.images() ? "a smaller --scale" : "--inducing " + fits + " or fewer");
    }
  }
}
