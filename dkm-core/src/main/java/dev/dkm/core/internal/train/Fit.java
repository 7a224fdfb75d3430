package dev.dkm.core.internal.train;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Images;
import dev.dkm.api.spi.Augmentation;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.core.internal.format.Container;
import dev.dkm.core.internal.model.Validation;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.Examples;
import dev.dkm.core.internal.preprocess.Folds;
import dev.dkm.core.internal.preprocess.Rules;
import dev.dkm.core.internal.preprocess.Targets;
import dev.dkm.core.internal.preprocess.TrainingData;
import dev.dkm.engine.KeyedRandom;
import dev.dkm.engine.Workers;
import dev.dkm.engine.graph.Graphs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One call to fit: plans the candidates, trains their members, calibrates them and keeps the best.
 */
public final class Fit {
  private static final int DEFAULT_FOLDS = 5;
  private static final int FEWEST_ROWS_FOR_FOLDS = 10;

  /** Above this many rows one fold is enough to compare two models. */
  private static final int MANY_ROWS = 2500;

  private final Registry registry;
  private final Workers workers;
  private final Options options;
  private final Rules rules;
  private final SharedListener listener;
  private final TrainingData prepared;
  private final Examples examples;
  private final int count;
  private final Folds folds;
  private final String dataHash;
  private final Map<String, TrainedMember> trained = new ConcurrentHashMap<>();

  public Fit(Registry registry, Workers workers, Dataset data, Options options, Listener target) {
    this(registry, workers, data, options, Rules.CURRENT, target);
  }

  private Fit(
      Registry registry,
      Workers workers,
      Dataset data,
      Options options,
      Rules rules,
      Listener target) {
    this.registry = registry.with(options.asMap());
    this.rules = rules;
    this.workers = workers;
    this.options = options;
    this.listener = new SharedListener(target);
    this.prepared = prepare(registry, data, options, rules, listener);
    this.examples = prepared.encoder().encode(prepared.data(), listener);
    this.count =
        options
            .get(Option.FOLDS)
            .orElse(
                data instanceof Images || examples.size() < FEWEST_ROWS_FOR_FOLDS
                    ? 1
                    : DEFAULT_FOLDS);
    this.folds = new Folds(prepared, examples, options, count);
    this.dataHash = Provenance.hash(data);
  }

  /** Fits the preprocessing, and refuses options that no plugin declares. */
  public static TrainingData prepare(
      Registry registry, Dataset data, Options options, Rules rules, Listener listener) {
    Registry configured = registry.with(Options.of(options.asMap(), registry.options()).asMap());
    return TrainingData.of(
        data,
        options,
        options
            .get(Option.LIKELIHOOD)
            .map(spec -> configured.create(Likelihood.class, spec))
            .orElse(null),
        rules,
        listener);
  }

  /** The seed of one member. */
  public static long seed(Options options, int fold) {
    return KeyedRandom.key(options.get(Option.SEED).orElse(0), fold);
  }

  /** Trains from the start. */
  public Model start(String source) {
    return run(new Run(options.asMap(), source, dataHash, rules, candidates()), false);
  }

  /** Carries on from the checkpoints in a folder, by the rules that the run began with. */
  public static Model resume(
      Registry registry, Workers workers, Path folder, Dataset data, Listener listener) {
    Run run = Checkpoints.read(folder);
    Options options =
        Options.of(run.options(), registry.options()).with(Option.CHECKPOINT, folder.toString());
    return new Fit(registry, workers, data, options, run.rules(), listener).resume(run);
  }

  private Model resume(Run run) {
    if (!run.dataHash().equals(dataHash)) {
      throw new InputException(
          "The data has changed since the checkpoint was made; restore it, or train afresh.");
    }
    if (run.candidates().isEmpty()) {
      throw Container.damaged("The checkpoint", "it holds no plan");
    }
    return run(run, true);
  }

  /** Times a few steps of each candidate. */
  public CostEstimate estimate() {
    List<Blueprint> candidates = candidates();
    CostEstimate total = new CostEstimate(Duration.ZERO, 0);
    for (int c = 0; c < candidates.size(); c++) {
      CostEstimate cost =
          CostEstimator.of(
              candidates.get(c),
              workers,
              c == 0 ? count : comparedFolds(),
              (blueprint, threads) -> training(blueprint, 0, threads, Snapshot.START));
      total =
          new CostEstimate(total.time().plus(cost.time()), Math.max(total.bytes(), cost.bytes()));
    }
    return total;
  }

  /** The chosen model and, where {@code auto} has held-out rows to judge by, the plain GP. */
  private List<Blueprint> candidates() {
    Encoder encoder = prepared.encoder();
    int rows = IntStream.range(0, count).map(k -> folds.training(k).length).max().orElseThrow();
    Blueprint chosen = Blueprint.of(registry, encoder, rows, options);
    listener.note(
        "Task: "
            + encoder.targets().task()
            + " on "
            + examples.size()
            + (encoder.takesImages() ? " images" : " rows (--task changes it)")
            + ". Model: "
            + chosen.model()
            + (count > 1 ? ", as an ensemble of " + count + "." : "."));
    chosen.plan().notes().forEach(listener::note);
    boolean auto =
        options.get(Option.MODEL).orElse("auto").equals("auto")
            && Stream.of(Option.PRESET, Option.STACK, Option.INPUT, Option.NU, Option.LAYERS)
                .allMatch(option -> options.get(option).isEmpty());
    return !auto || count == 1 || encoder.takesImages() || chosen.model().equals("gp")
        ? List.of(chosen)
        : List.of(
            chosen,
            Blueprint.of(
                registry,
                encoder,
                rows,
                options
                    .with(Option.MODEL, "gp")
                    .with(Option.INDUCING, chosen.plan().inducingCount())));
  }

  private int comparedFolds() {
    return examples.size() > MANY_ROWS ? 1 : count;
  }

  private Model run(Run run, boolean resuming) {
    Checkpoints checkpoints = new Checkpoints(options, run, resuming, listener);
    List<Blueprint> candidates = run.candidates();
    train(candidates, c -> c == 0 ? count : comparedFolds(), checkpoints, resuming);
    int best = 0;
    if (candidates.size() > 1) {
      double deep = validate(0, comparedFolds()).scores().get("logLikelihood");
      double plain = validate(1, comparedFolds()).scores().get("logLikelihood");
      best = plain > deep ? 1 : 0;
      listener.note(
          String.format(
              Locale.ROOT,
              "Held-out log-likelihood is %.3f for the DKM and %.3f for the plain GP, so the %s is"
                  + " used.",
              deep,
              plain,
              best == 0 ? "DKM" : "GP"));
    }
    int chosen = best;
    train(candidates, c -> c == chosen ? count : 0, checkpoints, false);
    Model model = assemble(candidates.get(chosen), chosen);
    checkpoints.finish();
    return model;
  }

  /** Trains each candidate's first few members, side by side, apart from those that are done. */
  private void train(
      List<Blueprint> candidates,
      IntUnaryOperator members,
      Checkpoints checkpoints,
      boolean announce) {
    List<Runnable> jobs = new ArrayList<>();
    long done = 0;
    long total = 0;
    for (int c = 0; c < candidates.size(); c++) {
      for (int k = 0; k < members.applyAsInt(c); k++) {
        String name = c + "-" + k;
        Blueprint blueprint = candidates.get(c);
        int fold = k;
        if (!trained.containsKey(name)) {
          Snapshot start = checkpoints.load(name);
          done += start.step();
          total += blueprint.steps();
          jobs.add(() -> trained.put(name, train(blueprint, fold, name, start, checkpoints)));
        }
      }
    }
    listener.expect(total);
    listener.skip(done);
    if (announce) {
      listener.note("Resuming from step " + done + " of " + total + ".");
    }
    workers.share(jobs.size(), candidates.get(0).concurrency(), index -> jobs.get(index).run());
  }

  private TrainedMember train(
      Blueprint blueprint, int fold, String name, Snapshot start, Checkpoints checkpoints) {
    long[] savedAt = {System.nanoTime()};
    Snapshot end =
        training(blueprint, fold, workers, start)
            .run(
                (step, loss, snapshot) -> {
                  listener.stepped(loss);
                  boolean stop = listener.shouldStop();
                  if (stop || checkpoints.isDue(step, savedAt[0])) {
                    checkpoints.save(name, snapshot, stop);
                    savedAt[0] = System.nanoTime();
                  }
                  if (stop) {
                    throw new CancellationException("Training was stopped.");
                  }
                });
    checkpoints.save(name, () -> end, false);
    return TrainedMember.of(end, blueprint, registry, workers);
  }

  private Training training(Blueprint blueprint, int fold, Workers threads, Snapshot start) {
    long seed = seed(options, fold);
    List<Augmentation> augmentation =
        blueprint.plan().augmentations().stream()
            .map(spec -> registry.create(Augmentation.class, spec))
            .toList();
    return new Training(
        registry,
        blueprint,
        new LocalRows(examples, folds.training(fold), seed, augmentation, threads),
        seed,
        threads,
        listener,
        start);
  }

  private List<TrainedMember> members(int candidate, int first) {
    return IntStream.range(0, first)
        .mapToObj(k -> Graphs.at(trained, candidate + "-" + k))
        .toList();
  }

  private Validation validate(int candidate, int first) {
    Targets targets = prepared.encoder().targets();
    return count == 1
        ? Validation.none(targets)
        : Validation.of(
            targets,
            examples,
            members(candidate, first).stream().map(TrainedMember::member).toList(),
            IntStream.range(0, first).mapToObj(folds::heldOut).toList(),
            workers);
  }

  private Model assemble(Blueprint blueprint, int candidate) {
    return TrainedMember.assemble(
        members(candidate, count),
        blueprint,
        prepared.encoder(),
        examples,
        validate(candidate, count),
        Provenance.of("data", dataHash, examples.size(), options),
        registry,
        workers);
  }
}
