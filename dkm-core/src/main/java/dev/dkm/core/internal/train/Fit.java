package dev.dkm.core.internal.train;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Images;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.core.internal.format.Container;
import dev.dkm.core.internal.model.Member;
import dev.dkm.core.internal.model.Validation;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.Rules;
import dev.dkm.core.internal.preprocess.TrainingData;
import dev.dkm.engine.KeyedRandom;
import dev.dkm.engine.Precision;
import dev.dkm.engine.Workers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One call to fit: settles the options, trains the candidates' members, and blends them or keeps
 * the best.
 */
public final class Fit {
  /** Above this many rows one fold is enough to compare two models. */
  private static final int MANY_ROWS = 2500;

  private static final int MOST_CHECKS = 10;

  /** The shares of the time left that an ensemble's rounds of training may take. */
  private static final double FIRST_ROUND = 0.6;

  private static final double LAST_ROUND = 0.85;

  /**
   * Training examples for each that the checks predict, which keeps them to a few percent of the
   * time.
   */
  private static final int TRAINED_PER_CHECKED = 10;

  private final long created = System.nanoTime();
  private final Registry registry;
  private final Workers workers;
  private final Rules rules;
  private final SharedListener listener;
  private final Planner planner;
  private final RunData data;

  /** The user's, with whatever has been settled for them so far. */
  private Options options;

  private Optional<Deadline> deadline = Optional.empty();

  public Fit(Registry registry, Workers workers, Dataset data, Options options, Listener target) {
    this(registry, workers, data, options, Optional.empty(), target);
  }

  /** A resumed run has its rules and its options settled. */
  private Fit(
      Registry plugins,
      Workers workers,
      Dataset given,
      Options asked,
      Optional<Rules> resumed,
      Listener target) {
    this.registry = plugins.with(asked.asMap());
    this.workers = workers;
    this.rules = resumed.orElse(Rules.CURRENT);
    this.listener = new SharedListener(target);
    CompletableFuture<String> hash =
        CompletableFuture.supplyAsync(() -> Provenance.hash(given, rules));
    Precision.warmUp(given instanceof Images);
    Optional<StartingModel> init = StartingModel.of(asked);
    TrainingData fitted =
        prepare(
            registry,
            init.map(model -> model.convert(given)).orElse(given),
            asked,
            rules,
            listener);
    TrainingData prepared = init.map(model -> model.adopt(fitted)).orElse(fitted);
    this.planner = new Planner(registry, prepared.encoder(), init);
    this.options =
        resumed.isPresent() ? asked : planner.withDefaults(prepared.data().rows(), asked);
    Map<String, String> hashes = new LinkedHashMap<>(Map.of("data", hash.join()));
    init.ifPresent(model -> hashes.put("init", model.hash()));
    this.data = RunData.of(prepared, hashes, options, rules, registry, listener);
  }

  /** Fits the preprocessing, and refuses options that no plugin declares. */
  public static TrainingData prepare(
      Registry registry, Dataset data, Options given, Rules rules, Listener listener) {
    Options options = ColumnPlans.spelled(registry, given);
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

  /** Carries on from the checkpoints in a folder, by the rules that the run began with. */
  public static Model resume(
      Registry registry, Workers workers, Path folder, Dataset data, Listener listener) {
    Run run = Checkpoints.read(folder);
    Options options =
        Options.of(run.options(), registry.options()).with(Option.CHECKPOINT, folder.toString());
    return new Fit(registry, workers, data, options, Optional.of(run.rules()), listener)
        .resume(run);
  }

  /** Trains from the start, on data that came from memory. */
  public Model start() {
    return start("", created);
  }

  /**
   * Trains from the start.
   *
   * @param begun the {@link System#nanoTime} from which a time limit counts
   */
  public Model start(String source, long begun) {
    int rows = data.trainingRows();
    options = IdleOptions.dropped(options, trial -> planner.lineup(data, trial), listener);
    Lineup first = planner.lineup(data, options);
    boolean single = !first.blend() && data.members() == 1;
    checkTiming(first.candidates().get(0), single);
    Options given = options;
    deadline =
        options
            .get(Option.TIME_LIMIT)
            .map(seconds -> new Deadline(seconds, begun, System::nanoTime));
    deadline.filter(clock -> single).ifPresent(this::fillTime);
    options =
        MirrorCheck.settle(
            registry,
            workers,
            data.prepared(),
            options,
            trial -> planner.blueprint(rows, trial).plan(),
            listener);
    Map<String, Object> saved = new TreeMap<>(options.asMap());
    RunData.paths(options, registry)
        .forEach(
            option ->
                saved.computeIfPresent(
                    option.name(),
                    (name, path) -> Path.of(path.toString()).toAbsolutePath().toString()));
    Model model = run(new Run(saved, source, data.hash(), rules, lineup()), false);
    if (deadline.isPresent() && single) {
      listener.note("To repeat this run, replace --time-limit with: " + flags(given));
    }
    return model;
  }

  private Model resume(Run run) {
    if (!run.dataHash().equals(data.hash())) {
      throw new InputException(
          "The data has changed since the checkpoint was made; restore it, or train afresh.");
    }
    if (run.lineup().candidates().isEmpty()) {
      throw Container.damaged("The checkpoint", "it holds no plan");
    }
    return run(run, true);
  }

  /** Times a few steps of each candidate. */
  public CostEstimate estimate() {
    Lineup lineup = lineup();
    List<Blueprint> candidates = lineup.candidates();
    CostEstimate total = new CostEstimate(Duration.ZERO, 0);
    for (int c = 0; c < candidates.size(); c++) {
      CostEstimate cost =
          CostEstimator.of(
              candidates.get(c),
              workers,
              lineup.blend()
                  ? Blender.folds(candidates.get(c), data)
                  : c == 0 ? data.members() : comparedFolds(),
              this::trial);
      total =
          new CostEstimate(total.time().plus(cost.time()), Math.max(total.bytes(), cost.bytes()));
    }
    return new CostEstimate(
        options
            .get(Option.TIME_LIMIT)
            .map(seconds -> Duration.ofMillis((long) (1000 * seconds)))
            .orElse(total.time()),
        total.bytes());
  }

  private void checkTiming(Blueprint blueprint, boolean single) {
    if (options.get(Option.PACE).isPresent() && !single) {
      throw new InputException("--pace takes a single model; add --folds 1.");
    }
    for (Option<?> timing : List.of(Option.TIME_LIMIT, Option.PACE)) {
      if (options.get(timing).isPresent() && blueprint.plan().stages().size() > 1) {
        throw new InputException(
            "%s takes a model that trains in one stage; do not use --model exact.", timing);
      }
    }
    for (Option<?> length : List.of(Option.STEPS, Option.EPOCHS, Option.PACE)) {
      if (options.get(Option.TIME_LIMIT).isPresent() && options.get(length).isPresent()) {
        throw new InputException(
            "--time-limit and %s both set the length of training; give one of them.", length);
      }
    }
    if (options.get(Option.PACE).filter(List::isEmpty).isPresent()) {
      throw new InputException("The pace is empty; give the steps that a timed run printed.");
    }
  }

  /** Times the plan as it stands, and lets the recipe size the model to the time that is left. */
  private void fillTime(Deadline clock) {
    int rows = data.trainingRows();
    Blueprint trial = planner.blueprint(rows, options);
    clock.start(closingRows(), trial.batch());
    try {
      trial(trial, workers)
          .run(
              (step, steps, loss, snapshot) -> {
                clock.stepped();
                if (clock.isSteady() || step == steps || listener.shouldStop()) {
                  throw new CancellationException("Training was stopped.");
                }
              });
    } catch (CancellationException ended) {
      if (listener.shouldStop()) {
        throw ended;
      }
    }
    options = options.with(planner.within(clock.stepsAfterTrial(), rows, options));
    options =
        options.with(
            Option.PACE, Pace.even((int) planner.blueprint(rows, options).steps()).parts());
  }

  /** The options that have been settled since some were given, as flags. */
  private String flags(Options given) {
    return registry.options().stream()
        .filter(option -> !options.get(option).equals(given.get(option)))
        .map(
            option -> {
              Object value = options.get(option).orElseThrow();
              if (value instanceof Boolean on) {
                return on ? option.toString() : option.toString().replace("--", "--no-");
              }
              return option
                  + " "
                  + (value instanceof List<?> list
                      ? list.stream().map(String::valueOf).collect(Collectors.joining(","))
                      : value);
            })
        .collect(Collectors.joining(" "));
  }

  private Lineup lineup() {
    Encoder encoder = data.prepared().encoder();
    Lineup lineup = planner.lineup(data, options);
    Blueprint chosen = lineup.candidates().get(0);
    listener.note(
        "Task: "
            + encoder.targets().task()
            + " on "
            + data.prepared().data().rows()
            + (encoder.takesImages() ? " images" : " rows")
            + " (--task changes it). Model: "
            + (lineup.mixesKinds()
                ? "a blend, weighted on held-out rows."
                : chosen.model()
                    + (data.members() > 1 && !lineup.blend()
                        ? ", as an ensemble of " + data.members() + "."
                        : ".")));
    int copies = data.folds().all().length - data.distinct(data.folds().all()).length;
    if (copies > 0 && lineup.blend()) {
      listener.note(
          copies
              + " rows are copies of others, and count once (--weight-column gives rows more"
              + " weight).");
    }
    chosen.plan().notes().forEach(listener::note);
    if (planner.findsKernel(options)) {
      listener.note("Found for the time series: --kernel '" + data.seriesKernel().get() + "'");
    }
    planner
        .init()
        .ifPresent(
            model ->
                listener.note(
                    "Starting from the trained model"
                        + (model.keepsOutput(encoder, chosen.architecture())
                            ? "."
                            : ", with a new output.")));
    if (data.aside().length > 0 && options.get(Option.VALIDATION).isEmpty()) {
      listener.note(
          "Holding out "
              + data.aside().length
              + " rows to calibrate on (--calibration 0 trains on all).");
    }
    return lineup;
  }

  private int comparedFolds() {
    return data.prepared().data().rows() > MANY_ROWS ? 1 : data.members();
  }

  private Model run(Run run, boolean resuming) {
    try (Checkpoints checkpoints = new Checkpoints(options, run, resuming, listener)) {
      return run(run, checkpoints, resuming);
    }
  }

  private Model run(Run run, Checkpoints checkpoints, boolean resuming) {
    Trainer trainer = new Trainer(registry, workers, checkpoints, listener, resuming);
    Blender.Result result =
        run.lineup().blend()
            ? new Blender(run.lineup(), data, options, trainer, workers, deadline).run()
            : best(run.lineup().candidates(), trainer);
    Model model =
        TrainedPart.assemble(
            run.lineup().mixesKinds() ? Planner.AUTO : result.parts().get(0).model(),
            result.parts(),
            data.prepared().encoder(),
            data.examples(),
            result.validation(),
            Provenance.of(data.hashes(), data.prepared().data().rows(), options, registry),
            registry,
            workers);
    checkpoints.finish();
    Sanity.check(
        model,
        data.prepared().data(),
        result.parts().get(0).members().get(0).member().isConjugate(),
        listener);
    return model;
  }

  private Blender.Result best(List<Blueprint> candidates, Trainer trainer) {
    train(
        candidates,
        c -> c == 0 ? data.members() : comparedFolds(),
        trainer,
        candidates.size() > 1 ? FIRST_ROUND : LAST_ROUND);
    int best = 0;
    if (candidates.size() > 1) {
      double deep = validate(trainer.members(0, comparedFolds())).scores().get("logLikelihood");
      double plain = validate(trainer.members(1, comparedFolds())).scores().get("logLikelihood");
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
    train(candidates, c -> c == chosen ? data.members() : 0, trainer, LAST_ROUND);
    List<TrainedMember> members = trainer.members(chosen, data.members());
    if (members.size() == 1 && !members.get(0).pace().isEmpty()) {
      options = options.with(Option.PACE, members.get(0).pace());
    }
    return new Blender.Result(
        List.of(TrainedPart.alone(candidates.get(chosen), members)), validate(members));
  }

  /** Trains each candidate's first few members, in a share of any time that is left. */
  private void train(
      List<Blueprint> candidates, IntUnaryOperator members, Trainer trainer, double time) {
    List<Trainer.Job> jobs = new ArrayList<>();
    for (int c = 0; c < candidates.size(); c++) {
      Blueprint blueprint = candidates.get(c);
      List<Integer> pace =
          options
              .get(Option.PACE)
              .or(() -> deadline.map(clock -> Pace.even((int) blueprint.steps()).parts()))
              .orElse(List.of());
      for (int k = 0; k < members.applyAsInt(c); k++) {
        jobs.add(job(c, k, blueprint, pace));
      }
    }
    trainer.train(
        jobs,
        (job, rounds) -> {
          if (data.members() > 1) {
            return deadline.map(clock -> clock.part(time / rounds, job));
          }
          deadline.ifPresent(clock -> clock.start(closingRows(), job.blueprint().batch()));
          return deadline;
        });
  }

  private Trainer.Job job(int candidate, int fold, Blueprint blueprint, List<Integer> pace) {
    return new Trainer.Job(
        Trainer.Job.name(candidate, fold),
        blueprint,
        data.examples(),
        data.folds().training(fold),
        seed(options, fold),
        planner.start(blueprint, fold, pace),
        validator(blueprint));
  }

  /** A first member's training, for timing. */
  private Training trial(Blueprint blueprint, Workers threads) {
    Trainer.Job job = job(0, 0, blueprint, List.of());
    return job.training(registry, threads, listener, job.start());
  }

  private Optional<MemberMonitor.Validator> validator(Blueprint blueprint) {
    long affordable = blueprint.steps() * blueprint.batch() / closingRows() / TRAINED_PER_CHECKED;
    return options
        .get(Option.VALIDATION)
        .map(
            asked ->
                new MemberMonitor.Validator(
                    (int) Math.max(2, Math.min(MOST_CHECKS, affordable)),
                    weights ->
                        validate(
                                List.of(
                                    new Member(
                                        registry, blueprint.architecture(), weights, workers)),
                                List.of(data.aside()))
                            .scores()));
  }

  /** How many examples it takes to finish a model and score it. */
  private int closingRows() {
    return Training.freezingRows(data.trainingRows())
        + data.aside().length * (options.get(Option.VALIDATION).isPresent() ? 2 : 1);
  }

  /** Those of a candidate's first few members. */
  private Validation validate(List<TrainedMember> members) {
    return data.heldOut(0).length == 0
        ? Validation.none(data.prepared().encoder().targets())
        : validate(
            TrainedMember.compiled(members),
            IntStream.range(0, members.size()).mapToObj(data::heldOut).toList());
  }

  private Validation validate(List<Member> members, List<int[]> heldOut) {
    return Validation.of(
        data.prepared().encoder().targets(), data.examples(), members, heldOut, workers);
  }
}
