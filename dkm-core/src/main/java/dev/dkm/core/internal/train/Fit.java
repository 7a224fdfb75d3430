package dev.dkm.core.internal.train;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.learner.Candidate;
import dev.dkm.api.spi.learner.Problem;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.core.internal.model.Assignment;
import dev.dkm.core.internal.model.ModelDescription;
import dev.dkm.core.internal.model.ModelPart;
import dev.dkm.core.internal.model.TrainedModel;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.Rules;
import dev.dkm.core.internal.preprocess.TrainingData;
import dev.dkm.engine.Precision;
import dev.dkm.engine.Workers;
import dev.dkm.files.format.Untyped;
import dev.dkm.network.train.Deadline;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * One call to fit: prepares the data, settles the options, and has the lineup trained as a blend or
 * an ensemble.
 */
public final class Fit {
  /** Learners gain nothing by float32 on a smaller table. */
  private static final int FEWEST_IN_FLOAT32 = 2000;

  private final long created = System.nanoTime();
  private final Registry registry;
  private final Workers workers;
  private final Rules rules;
  private final SharedListener listener;
  private final Planner planner;
  private final RunData data;
  private final List<Path> sources;
  private final Site site;

  /** The user's, with whatever has been settled for them so far. */
  private Options options;

  private Optional<Deadline> deadline = Optional.empty();

  public Fit(Registry registry, Workers workers, Dataset data, Options options, Listener target) {
    this(registry, workers, data, options, Optional.empty(), Site.HERE, target);
  }

  public Fit(
      Registry registry,
      Workers workers,
      Dataset data,
      Options options,
      Site site,
      Listener target) {
    this(registry, workers, data, options, Optional.empty(), site, target);
  }

  /** A resumed run has its rules and its options settled. */
  private Fit(
      Registry plugins,
      Workers workers,
      Dataset given,
      Options asked,
      Optional<Rules> resumed,
      Site site,
      Listener target) {
    this.site = site;
    this.registry = plugins.with(asked.asMap());
    this.workers = workers;
    this.sources = given.sources();
    this.rules = resumed.orElse(Rules.current(plugins));
    this.listener = new SharedListener(target);
    CompletableFuture<String> hash =
        CompletableFuture.supplyAsync(() -> Provenance.hash(given, registry, asked, rules));
    Precision.warmUp(!(given instanceof Table) || given.rows() > FEWEST_IN_FLOAT32);
    Optional<StartingModel> init = StartingModel.of(asked, plugins, workers);
    init.ifPresent(model -> model.check(given));
    TrainingData fitted = site.adopt(TrainingData.of(registry, given, asked, rules, listener));
    TrainingData prepared = init.map(model -> model.adopt(fitted)).orElse(fitted);
    Rows examples = prepared.encoder().encode(prepared.data(), listener);
    this.planner = new Planner(registry, workers, prepared.encoder(), examples, init);
    this.options =
        resumed.isPresent() ? asked : planner.withDefaults(site.rows(examples.size()), asked);
    Map<String, String> hashes = new LinkedHashMap<>(Map.of("data", hash.join()));
    init.ifPresent(model -> hashes.put("init", model.hash()));
    this.data =
        RunData.of(prepared, examples, hashes, options, rules, registry, site.heldOut(), listener);
  }

  /** Carries on from the checkpoints in a folder, by the rules that the run began with. */
  public static Model resume(
      Registry registry, Workers workers, Path folder, Dataset data, Listener listener) {
    Run run = Checkpoints.read(folder);
    Options options =
        Options.of(run.file().options(), registry.options())
            .with(Option.CHECKPOINT, folder.toString());
    Dataset seen =
        run.rules().encoding() > 2
            ? data
            : Untyped.readings(data)
                .filter(
                    each ->
                        run.file()
                            .dataHash()
                            .startsWith(Provenance.hash(each, registry, options, run.rules())))
                .findFirst()
                .orElse(data);
    return new Fit(registry, workers, seen, options, Optional.of(run.rules()), Site.HERE, listener)
        .resume(run);
  }

  private Model resume(Run run) {
    if (!run.file().dataHash().equals(data.hash())) {
      throw new InputException(
          "The data has changed since the checkpoint was made; restore it, or train afresh.");
    }
    return run(
        run,
        run.lineup(
                data.encoder().schema(), registry.with(planner.designed(options).asMap()), workers)
            .checked(),
        true);
  }

  /** The first candidate that a run would have, once it is known that all can be trained. */
  public Candidate firstCandidate() {
    return lineup(options).checked().candidates().get(0).candidate();
  }

  /** Whether a learner takes the data under these options. */
  public boolean isTakenBy(String learner) {
    return planner.isOffered(learner, data.trainingRows(), options);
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
    Lineup first = lineup(options).checked();
    options = IdleOptions.dropped(options, this::lineup, listener);
    boolean single = !first.blend() && data.members() == 1;
    TimeLimit.check(options, first.candidates().get(0), single);
    Options given = options;
    deadline =
        options
            .get(Option.TIME_LIMIT)
            .map(seconds -> new Deadline(seconds, begun, System::nanoTime));
    options =
        deadline
            .filter(clock -> single)
            .map(clock -> TimeLimit.filled(ensemble(), clock, listener))
            .orElse(options);
    options =
        new DataTrial(
                planner,
                site.rows(data.trainingRows()),
                site.streamsAlone() ? Problem.Purpose.STREAM : Problem.Purpose.ALONE,
                listener)
            .settle(options);
    Map<String, Object> saved = new TreeMap<>(options.asMap());
    RunData.paths(options, registry)
        .forEach(
            option ->
                saved.computeIfPresent(
                    option.name(),
                    (name, path) -> Path.of(path.toString()).toAbsolutePath().toString()));
    Lineup lineup = announced();
    Model model = run(Run.of(saved, source, data.hash(), rules, lineup), lineup, false);
    if (deadline.isPresent() && options.hasAny(Option.PACE)) {
      listener.note(
          "To repeat this run, replace --time-limit with: "
              + TimeLimit.flags(options, given, registry));
    }
    return model;
  }

  /** Times a few steps of each candidate. */
  public CostEstimate estimate() {
    Lineup lineup = announced();
    List<CostEstimate> costs =
        lineup.candidates().stream()
            .map(
                candidate ->
                    CostEstimator.of(
                        candidate,
                        lineup.blend() ? Blender.folds(candidate, data) : data.members(),
                        (part, monitor) -> ensemble().trial(part, listener, monitor)))
            .toList();
    return new CostEstimate(
        options
            .get(Option.TIME_LIMIT)
            .map(seconds -> Duration.ofMillis((long) (1000 * seconds)))
            .orElse(costs.stream().map(CostEstimate::time).reduce(Duration.ZERO, Duration::plus)),
        costs.stream().mapToLong(CostEstimate::bytes).max().orElseThrow());
  }

  private Lineup lineup(Options trial) {
    int rows = site.rows(data.trainingRows());
    Lineup planned =
        site.streamsAlone()
            ? new Lineup(
                List.of(planner.alone(rows, trial, Problem.Purpose.STREAM)),
                false,
                Optional.empty())
            : planner.lineup(rows, data.heldOut(0).length > 0, trial);
    return new Lineup(
        planned.candidates().stream().map(site::adapt).toList(), planned.blend(), planned.noise());
  }

  private Ensemble ensemble() {
    return new Ensemble(data, options, planner, deadline);
  }

  /** The lineup, of which the user is told. */
  private Lineup announced() {
    if (rules.isWary()
        && data.heldOut(0).length == 0
        && data.examples().size() < RunData.FEWEST_ROWS_FOR_FOLDS
        && !options.hasAny(Option.FOLDS)) {
      throw new InputException(
          "With %d rows none can be held out, so no interval or probability could be trusted; give"
              + " at least %d, or --folds 1 for a model that is not calibrated.",
          data.examples().size(), RunData.FEWEST_ROWS_FOR_FOLDS);
    }
    Encoder encoder = data.encoder();
    Lineup lineup = lineup(options).checked();
    Assignment chosen = lineup.candidates().get(0);
    Dataset rows = data.prepared().data();
    listener.note(
        "Task: "
            + encoder.targets().task()
            + " on "
            + site.rows(rows.rows())
            + " "
            + (rows instanceof Table ? "rows" : rows.noun())
            + " (--task changes it). Model: "
            + (lineup.mixesKinds()
                ? "a blend, weighted on held-out rows, of "
                    + lineup.candidates().stream()
                        .map(part -> part.candidate().model())
                        .collect(Collectors.joining(", "))
                    + "."
                : chosen.candidate().model()
                    + (data.members() > 1 && !lineup.blend()
                        ? ", as an ensemble of " + data.members() + "."
                        : ".")));
    int copies = data.copies();
    if (copies > 0 && lineup.blend()) {
      listener.note(
          copies
              + (copies == 1
                  ? " row is a copy of another, and counts"
                  : " rows are copies of others, and count")
              + " once (--weight-column gives rows more weight).");
    }
    lineup
        .candidates()
        .forEach(
            part ->
                part.candidate().plan().ifPresent(plan -> plan.notes().forEach(listener::note)));
    planner
        .init()
        .ifPresent(
            model ->
                listener.note(
                    "Starting from the trained model"
                        + (model.keepsOutput(encoder, chosen) ? "." : ", with a new output.")));
    if (data.aside().length > 0 && !options.hasAny(Option.VALIDATION)) {
      listener.note(
          "Holding out "
              + data.aside().length
              + " rows to calibrate on (--calibration 0 trains on all).");
    }
    return lineup;
  }

  private Model run(Run run, Lineup lineup, boolean resuming) {
    try (Checkpoints checkpoints = new Checkpoints(options, run, sources, resuming, listener)) {
      Trainer trainer = new Trainer(workers, checkpoints, listener, site, resuming);
      Outcome outcome =
          lineup.blend()
              ? new Blender(lineup, data, options, planner, trainer, deadline).run()
              : ensemble().run(lineup.candidates(), trainer);
      if (!lineup.blend() && data.members() == 1 && !trainer.get(0, 0).pace().isEmpty()) {
        options = options.with(Option.PACE, trainer.get(0, 0).pace());
      }
      ModelPart first = outcome.parts().get(0);
      TrainedModel model =
          new TrainedModel(
                  ModelDescription.of(
                      lineup.mixesKinds() ? Request.AUTO : first.candidate().model(),
                      outcome.parts(),
                      data.encoder(),
                      data.examples(),
                      outcome.validation(),
                      Provenance.of(
                          data.hashes(),
                          (long) site.rows(data.prepared().data().rows())
                              + site.heldOut().map(Dataset::rows).orElse(0),
                          data.copies(),
                          options,
                          registry)),
                  workers,
                  sources)
              .knowingGroups(data.examples().select(data.distinct(data.folds().all())))
              .keeping(data.prepared().unlabelled());
      checkpoints.finish();
      // Where folds have an order, their own mean is no fair rival.
      if (registry.splitter(options).isEmpty()) {
        Sanity.check(
            model, data.prepared().data(), first.assignment().summary().conjugate(), listener);
      }
      return model;
    }
  }
}
