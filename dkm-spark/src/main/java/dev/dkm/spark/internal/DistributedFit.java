package dev.dkm.spark.internal;

import com.google.common.base.Suppliers;
import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.Stage;
import dev.dkm.api.spi.WrittenKernels;
import dev.dkm.api.spi.learner.Job;
import dev.dkm.api.spi.learner.NetworkLearner;
import dev.dkm.core.internal.model.Assignment;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.InputPlaces;
import dev.dkm.core.internal.preprocess.Rules;
import dev.dkm.core.internal.preprocess.SideInput;
import dev.dkm.core.internal.preprocess.TrainingData;
import dev.dkm.core.internal.train.Fit;
import dev.dkm.core.internal.train.Site;
import dev.dkm.engine.Workers;
import dev.dkm.files.format.Headers;
import dev.dkm.network.train.Training;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A cluster, as the site of an ordinary fit. Networks stream all rows; other learners have the
 * sample, and may hand out parts.
 */
public final class DistributedFit implements Site {
  /**
   * The rules that drop rows have seen all of them, in {@link #leftOut}. Groups are settled before
   * the rows are dealt.
   */
  private static final List<String> NOT_ON_A_SAMPLE = List.of("totals", "marks", "slips", "groups");

  /** Every step is a job with a fixed cost, so a longer schedule gets larger batches instead. */
  private static final int MOST_STEPS = 4000;

  private final Executors executors;
  private final Function<List<String>, Places> places;
  private final int rows;
  private final Optional<Dataset> heldOut;
  private final boolean alone;
  private final Supplier<Cluster> cluster;
  private @Nullable TrainingData sample;

  /**
   * Gets ready for one run.
   *
   * @param places finds the inputs that are kept, by their names
   * @param rows how many it trains on
   * @param alone as {@link #streamsAlone}
   */
  public DistributedFit(
      Executors executors,
      Function<List<String>, Places> places,
      int rows,
      Optional<Dataset> heldOut,
      boolean alone) {
    this.executors = executors;
    this.places = places;
    this.rows = rows;
    this.heldOut = heldOut;
    this.alone = alone;
    this.cluster =
        Suppliers.memoize(() -> executors.shards(Headers.write(sample().encoder().toEntry())));
  }

  /** The places of the rows that are no data, among some of a regression's. */
  public static List<Integer> leftOut(Table rows, Options options) {
    return TrainingData.leftOut(Host.registry(), rows, options);
  }

  /** The column that the rules for tables find to group some rows. */
  public static Optional<String> group(Table rows, Options options) {
    Registry registry = Host.registry();
    return TrainingData.of(registry, rows, options, Rules.current(registry), Listener.SILENT)
        .encoder()
        .group()
        .map(SideInput::column);
  }

  /**
   * Trains the model.
   *
   * @param first the rows with the lowest ids, which must be a random sample; then any others
   */
  public Model run(Dataset first, Options given, Listener listener) {
    Options options = given.plus(Option.SKIP_RULES, NOT_ON_A_SAMPLE);
    // Only a blend of rows that are all at hand can deal folds.
    boolean folds = !alone && heldOut.isEmpty() && first.rows() == rows;
    return new Fit(
            Host.registry(),
            new Workers(Runtime.getRuntime().availableProcessors()),
            first,
            folds ? options : options.with(Option.FOLDS, 1).with(Option.CALIBRATION, 0.0),
            this,
            listener)
        .start();
  }

  @Override
  public TrainingData adopt(TrainingData prepared) {
    Places found = places.apply(prepared.encoder().inputs().names());
    sample =
        prepared.with(
            prepared
                .encoder()
                .with(new InputPlaces(found.width(), found.places(), found.vector())));
    return sample;
  }

  @Override
  public int rows(int atHand) {
    return spreads() ? rows : atHand;
  }

  @Override
  public Optional<Dataset> heldOut() {
    return heldOut;
  }

  @Override
  public boolean streamsAlone() {
    return alone;
  }

  @Override
  public Assignment adapt(Assignment candidate) {
    if (streams(candidate)) {
      return candidate.with(
          candidate
              .candidate()
              .withStages(
                  candidate.candidate().plan().orElseThrow().stages().stream()
                      .map(stage -> inGroups(stage, candidate.options()))
                      .toList()));
    }
    if (alone) {
      throw new InputException(
          "An exact or full-rank model, a learner without a network and a kernel on text need all"
              + " rows on one machine; set inducing, or use the sparse model.");
    }
    return candidate;
  }

  @Override
  public Map<String, Matrix> fit(Assignment candidate, Job job) {
    Fitting fitting =
        new Fitting(sample().encoder().toEntry(), candidate.toEntry(), candidate.options().asMap());
    if (streams(candidate)) {
      return new Training(
              candidate.architecture(),
              rows,
              new ClusterRows(
                  cluster.get(),
                  rows,
                  job.rows(),
                  program -> new PassRequest.Description(fitting, program),
                  job.seed()),
              job,
              Optional.empty(),
              candidate.workers())
          .run();
    }
    return candidate
        .learner()
        .fit(
            new SpreadContext(
                candidate,
                (start, parts) -> {
                  byte[] json = Headers.write(fitting);
                  return executors
                      .answers(
                          parts.stream()
                              .map(part -> PartRequest.of(json, candidate.schema(), start, part))
                              .toList())
                      .stream()
                      .map(PartRequest::matrices)
                      .toList();
                }),
            job);
  }

  private TrainingData sample() {
    return Objects.requireNonNull(sample);
  }

  private boolean spreads() {
    return alone || rows > sample().data().rows();
  }

  /** A blend's model of the noise is planned for fewer rows, which are at hand. */
  private boolean streams(Assignment candidate) {
    return spreads()
        && candidate.rows() == rows
        && candidate.learner() instanceof NetworkLearner
        && candidate
            .candidate()
            .plan()
            .filter(
                plan ->
                    !plan.exact()
                        && !WrittenKernels.readsValues(plan, candidate.schema().columns()))
            .isPresent();
  }

  private Stage inGroups(Stage stage, Options options) {
    int steps =
        options.hasAny(Option.STEPS, Option.BATCH)
            ? stage.steps()
            : Math.min(MOST_STEPS, stage.steps());
    double batch = stage.batch() * (steps == stage.steps() ? 1 : (double) stage.steps() / steps);
    return new Stage(
        stage.optimiser(),
        steps,
        (int) Math.min(rows, Math.ceil(batch / Shard.GROUP) * Shard.GROUP),
        stage.rates());
  }
}
