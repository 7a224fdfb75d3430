package dev.dkm.core.internal.model;

import dev.dkm.api.InputException;
import dev.dkm.api.Model;
import dev.dkm.api.Options;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.Stage;
import dev.dkm.api.spi.learner.Candidate;
import dev.dkm.api.spi.learner.Learner;
import dev.dkm.api.spi.learner.LearnerContext;
import dev.dkm.api.spi.learner.Network;
import dev.dkm.api.spi.learner.OutputLayer;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.api.spi.learner.Schema;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.plugin.Usage;
import dev.dkm.engine.Workers;
import dev.dkm.files.format.CandidateEntry;
import dev.dkm.network.TracedNetwork;
import dev.dkm.network.trace.Architecture;
import dev.dkm.network.trace.Weights;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;

/**
 * A candidate with all that its learner is given.
 *
 * @param rows how many one member was planned for
 * @param registry sees the run's options, or those that a model kept
 * @param loading records what loading its members takes
 */
public record Assignment(
    Candidate candidate, int rows, Schema schema, Registry registry, Workers workers, Usage loading)
    implements LearnerContext {
  /** The candidate must have its likelihood filled in. */
  public Assignment(
      Candidate candidate, int rows, Schema schema, Registry registry, Workers workers) {
    this(candidate, rows, schema, registry, workers, new Usage());
  }

  public static Assignment of(
      CandidateEntry entry, Schema schema, Registry registry, Workers workers) {
    Optional<Plan> plan =
        entry.plan().stream()
            .findFirst()
            .map(
                own ->
                    new Plan(
                        own.input(),
                        own.layers(),
                        own.exact(),
                        own.inducingCount(),
                        own.outputPenalty(),
                        own.augmentations(),
                        own.stages().stream().map(Assignment::stage).toList(),
                        List.of()));
    return new Assignment(
        new Candidate(
            entry.model(),
            entry.learner(),
            Optional.of(entry.likelihood()),
            entry.preset(),
            plan,
            entry.steps()),
        entry.rows(),
        schema,
        registry,
        workers);
  }

  public static DataSummary summary(Schema schema, int rows, Likelihood likelihood) {
    return new DataSummary(
        rows,
        schema.features(),
        schema.spatial(),
        schema.task(),
        schema.outputs(),
        likelihood.isConjugate());
  }

  public CandidateEntry toEntry() {
    return new CandidateEntry(
        candidate.model(),
        candidate.learner(),
        likelihood(),
        candidate.preset(),
        candidate
            .plan()
            .map(
                plan ->
                    new CandidateEntry.PlanEntry(
                        plan.input(),
                        plan.layers(),
                        plan.exact(),
                        plan.outputPenalty(),
                        plan.inducingCount(),
                        plan.augmentations(),
                        plan.stages().stream().map(Assignment::entry).toList()))
            .stream()
            .toList(),
        candidate.plan().isPresent() ? 0 : candidate.steps(),
        rows);
  }

  /** Another candidate of the same run, under this one's likelihood unless it has its own. */
  public Assignment with(Candidate other) {
    return new Assignment(
        other.withLikelihood(other.likelihood().orElse(likelihood())),
        rows,
        schema,
        registry,
        workers);
  }

  /** The same candidate, on columns that know more values. */
  public Assignment on(Schema other) {
    return new Assignment(candidate, rows, other, registry, workers);
  }

  public Learner learner() {
    return create(Learner.class, candidate.learner());
  }

  public Member load(Map<String, Matrix> weights, List<Double> losses) {
    Assignment recorded =
        new Assignment(candidate, rows, schema, registry.recording(loading), workers, loading);
    recorded.create(Likelihood.class, likelihood());
    Map<String, Matrix> sorted = Collections.unmodifiableMap(new TreeMap<>(weights));
    return new Member(
        candidate.learner().id(),
        schema.targets().size(),
        sorted,
        recorded.learner().load(recorded, sorted),
        losses);
  }

  /** The examples in each step of the first stage. */
  public int batch() {
    return candidate
        .plan()
        .flatMap(plan -> plan.stages().stream().findFirst())
        .map(Stage::batch)
        .orElse(rows);
  }

  /**
   * Refuses a candidate that cannot be trained, and returns how many of its members the heap can
   * train at once. One on a grid keeps all threads busy by itself.
   */
  public int check() {
    double bytes = learner().check(this);
    return schema.spatial()
        ? 1
        : (int) Math.max(1, Math.min(1024, Runtime.getRuntime().maxMemory() / bytes));
  }

  public Architecture architecture() {
    return Architecture.of(
        registry,
        schema,
        candidate
            .plan()
            .orElseThrow(
                () ->
                    new InputException(
                        "The learner '%s' asks for a network; give its candidate a plan.",
                        candidate.learner().id())),
        likelihood());
  }

  @Override
  public Options options() {
    return registry.values();
  }

  @Override
  public DataSummary summary() {
    return summary(schema, rows, create(Likelihood.class, likelihood()));
  }

  @Override
  public Spec likelihood() {
    return candidate.likelihood().orElseThrow();
  }

  @Override
  public Network network() {
    return new TracedNetwork(architecture(), rows, workers);
  }

  @Override
  public Network network(OutputLayer output) {
    return new TracedNetwork(architecture().with(output), rows, workers);
  }

  @Override
  public Model open(Matrix inner) {
    return ModelFiles.unpacked(inner, registry, workers);
  }

  @Override
  public Matrix compute(Expr formula) {
    return Weights.constant(formula);
  }

  @Override
  public void inParallel(int count, IntConsumer task) {
    workers.share(count, count, task);
  }

  @Override
  public List<Map<String, Matrix>> fitParts(Map<String, Matrix> start, List<Rows> parts) {
    return parts.stream().map(part -> learner().fitPart(this, start, part)).toList();
  }

  @Override
  public Set<String> ids(Class<?> kind) {
    return registry.ids(kind);
  }

  @Override
  public <T> T create(Class<T> kind, Spec spec) {
    return registry.create(kind, spec);
  }

  private static Stage stage(CandidateEntry.StageEntry entry) {
    return new Stage(
        entry.optimiser(),
        entry.steps(),
        entry.batch(),
        entry.rates().entrySet().stream()
            .collect(
                Collectors.toMap(rate -> RateGroup.valueOf(rate.getKey()), Map.Entry::getValue)));
  }

  private static CandidateEntry.StageEntry entry(Stage stage) {
    Map<String, Double> rates = new TreeMap<>();
    stage.rates().forEach((group, rate) -> rates.put(group.name(), rate));
    return new CandidateEntry.StageEntry(stage.optimiser(), stage.steps(), stage.batch(), rates);
  }
}
