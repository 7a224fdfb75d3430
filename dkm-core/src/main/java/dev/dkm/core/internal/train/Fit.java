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
import dev.dkm.core.Cost;
import dev.dkm.core.internal.data.Encoder;
import dev.dkm.core.internal.data.Examples;
import dev.dkm.core.internal.data.Folds;
import dev.dkm.core.internal.data.Survey;
import dev.dkm.core.internal.data.Targets;
import dev.dkm.core.internal.engine.KeyedRandom;
import dev.dkm.core.internal.engine.Workers;
import dev.dkm.core.internal.graph.Graphs;
import dev.dkm.core.internal.io.Container;
import dev.dkm.core.internal.model.Validation;
import dev.dkm.core.internal.plugin.Registry;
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
  private final Relay listener;
  private final Survey survey;
  private final Examples examples;
  private final int count;
  private final Folds folds;
  private final String dataHash;
  private final Map<String, Trained> trained = new ConcurrentHashMap<>();

  public Fit(Registry registry, Workers workers, Dataset data, Options options, Listener target) {
    this.registry = registry;
    this.workers = workers;
    this.options = options;
    this.listener = new Relay(target);
    this.survey = survey(registry, data, options, listener);
    this.examples = survey.encoder().encode(survey.data(), listener);
    this.count =
        options
            .get(Option.FOLDS)
            .orElse(
                data instanceof Images || examples.size() < FEWEST_ROWS_FOR_FOLDS
                    ? 1
                    : DEFAULT_FOLDS);
    this.folds = new Folds(survey, examples, options, count);
    this.dataHash = Provenance.hash(data);
  }

  public static Survey survey(Registry registry, Dataset data, Options options, Listener listener) {
    return Survey.of(
        data,
        options,
        options
            .get(Option.LIKELIHOOD)
            .map(spec -> registry.create(Likelihood.class, spec))
            .orElse(null),
        listener);
  }

  /** The seed of one member. */
  public static long seed(Options options, int fold) {
    return KeyedRandom.key(options.get(Option.SEED).orElse(0), fold);
  }

  /** Trains from the start. */
  public Model start(String source) {
    return run(new Checkpoints.Run(options.asMap(), source, dataHash, candidates(), false), false);
  }

  /** Carries on from the checkpoints that the options name. */
  public Model resume(Checkpoints.Run run) {
    if (!run.dataHash().equals(dataHash)) {
      throw new InputException(
          "The data has changed since the checkpoint was made; restore it, or train afresh.");
    }
    if (run.schedules().isEmpty()) {
      throw Container.damaged("The checkpoint", "it holds no plan");
    }
    return run(run, true);
  }

  /** Times a few steps of each candidate. */
  public Cost estimate() {
    List<Blueprint> candidates = candidates();
    Cost total = new Cost(Duration.ZERO, 0);
    for (int c = 0; c < candidates.size(); c++) {
      Cost cost =
          Rehearsal.of(
              candidates.get(c),
              workers,
              c == 0 ? count : comparedFolds(),
              (blueprint, threads) -> training(blueprint, 0, threads, Snapshot.START));
      total = new Cost(total.time().plus(cost.time()), Math.max(total.bytes(), cost.bytes()));
    }
    return total;
  }

  /** The chosen model and, where {@code auto} has held-out rows to judge by, the plain GP. */
  private List<Blueprint> candidates() {
    Encoder encoder = survey.encoder();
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

  private Model run(Checkpoints.Run run, boolean resuming) {
    Checkpoints checkpoints = new Checkpoints(options, run, resuming, listener);
    List<Blueprint> candidates = run.schedules();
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
          Container<Snapshot> start = checkpoints.load(name);
          done += start.header().step();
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

  private Trained train(
      Blueprint blueprint,
      int fold,
      String name,
      Container<Snapshot> start,
      Checkpoints checkpoints) {
    long[] savedAt = {System.nanoTime()};
    Container<Snapshot> end =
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
    return Trained.of(end, blueprint, registry, workers);
  }

  private Training training(
      Blueprint blueprint, int fold, Workers threads, Container<Snapshot> start) {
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

  private List<Trained> members(int candidate, int first) {
    return IntStream.range(0, first)
        .mapToObj(k -> Graphs.at(trained, candidate + "-" + k))
        .toList();
  }

  private Validation validate(int candidate, int first) {
    Targets targets = survey.encoder().targets();
    return count == 1
        ? Validation.none(targets)
        : Validation.of(
            targets,
            examples,
            members(candidate, first).stream().map(Trained::member).toList(),
            IntStream.range(0, first).mapToObj(folds::heldOut).toList(),
            workers);
  }

  private Model assemble(Blueprint blueprint, int candidate) {
    return Trained.assemble(
        members(candidate, count),
        blueprint,
        survey.encoder(),
        examples,
        validate(candidate, count),
        Provenance.of("data", dataHash, examples.size(), options),
        registry,
        workers);
  }
}
