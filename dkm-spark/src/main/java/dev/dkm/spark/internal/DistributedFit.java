package dev.dkm.spark.internal;

import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.Stage;
import dev.dkm.core.internal.model.Assignment;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.InputPlaces;
import dev.dkm.core.internal.preprocess.Rules;
import dev.dkm.core.internal.preprocess.SideInput;
import dev.dkm.core.internal.preprocess.TrainingData;
import dev.dkm.core.internal.train.RemoteFit;
import dev.dkm.engine.Workers;
import dev.dkm.files.format.EncoderEntry;
import dev.dkm.files.format.Headers;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The coordinator's side of a fit: plans from a sample, and leaves the streaming to a cluster. */
public final class DistributedFit {
  /**
   * The rules that drop rows have seen all of them, in {@link #leftOut}. Groups are settled before
   * the rows are dealt.
   */
  private static final List<String> NOT_ON_A_SAMPLE = List.of("totals", "marks", "slips", "groups");

  /** Every step is a job with a fixed cost, so a longer schedule gets larger batches instead. */
  private static final int MOST_STEPS = 4000;

  private final RemoteFit fit;
  private final Encoder encoder;
  private final Assignment assignment;
  private final int rows;
  private final Options options;

  /**
   * Plans one model.
   *
   * @param first the rows with the lowest ids, which must be a random sample; then any others
   * @param places finds the inputs that are kept, by their names
   * @param rows how many the cluster trains on
   */
  public DistributedFit(
      Dataset first,
      Function<List<String>, Places> places,
      int rows,
      Options options,
      Listener listener) {
    Registry registry = Host.registry().with(options.asMap());
    TrainingData sample =
        TrainingData.of(
            registry,
            first,
            options
                .with(Option.FOLDS, 1)
                .with(
                    Option.SKIP_RULES,
                    Stream.concat(
                            options.get(Option.SKIP_RULES).orElse(List.of()).stream(),
                            NOT_ON_A_SAMPLE.stream())
                        .toList()),
            Rules.current(registry),
            listener);
    Places found = places.apply(sample.encoder().inputs().names());
    this.encoder =
        sample.encoder().with(new InputPlaces(found.width(), found.places(), found.vector()));
    this.fit =
        new RemoteFit(
            registry,
            new Workers(Runtime.getRuntime().availableProcessors()),
            sample.with(encoder),
            rows,
            listener);
    this.options = fit.settled(options);
    this.assignment = inGroups(fit, rows, this.options);
    this.rows = rows;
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

  /** What a {@link Shard} needs to encode its rows. */
  public byte[] preprocessing() {
    return Headers.write(encoder.toEntry());
  }

  /** Trains the model, and calibrates it on any rows that the cluster does not hold. */
  public Model run(Cluster cluster, Optional<Dataset> heldOut) {
    EncoderEntry entry = encoder.toEntry();
    return fit.run(
        assignment,
        seed ->
            new ClusterRows(
                cluster,
                rows,
                fit.sample(),
                program ->
                    new PassRequest.Description(
                        entry, assignment.toEntry(), options.asMap(), program),
                seed),
        heldOut.map(data -> Shard.examples(encoder, data)),
        options);
  }

  private static Assignment inGroups(RemoteFit fit, int rows, Options options) {
    Stage stage = fit.planned(options).candidate().plan().orElseThrow().stages().get(0);
    boolean stretch =
        stage.steps() > MOST_STEPS
            && options.get(Option.STEPS).isEmpty()
            && options.get(Option.BATCH).isEmpty();
    double batch = stage.batch() * (stretch ? (double) stage.steps() / MOST_STEPS : 1);
    return fit.planned(
        (stretch ? options.with(Option.STEPS, MOST_STEPS) : options)
            .with(
                Option.BATCH, (int) Math.min(rows, Math.ceil(batch / Shard.GROUP) * Shard.GROUP)));
  }
}
