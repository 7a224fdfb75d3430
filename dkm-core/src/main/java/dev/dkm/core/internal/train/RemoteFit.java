package dev.dkm.core.internal.train;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.spi.SideColumn;
import dev.dkm.api.spi.WrittenKernels;
import dev.dkm.api.spi.learner.NetworkLearner;
import dev.dkm.api.spi.learner.Problem;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.core.internal.blend.Validation;
import dev.dkm.core.internal.model.Assignment;
import dev.dkm.core.internal.model.Member;
import dev.dkm.core.internal.model.ModelDescription;
import dev.dkm.core.internal.model.ModelPart;
import dev.dkm.core.internal.model.TrainedModel;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.Rules;
import dev.dkm.core.internal.preprocess.TrainingData;
import dev.dkm.engine.Workers;
import dev.dkm.network.train.Training;
import dev.dkm.network.train.TrainingRows;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/** Fits one network to rows that lie elsewhere, of which only a sample is at hand. */
public final class RemoteFit {
  private final Planner planner;
  private final TrainingData sample;
  private final Rows examples;
  private final int rows;
  private final Listener listener;

  /** For so many rows in all. */
  public RemoteFit(
      Registry registry, Workers workers, TrainingData sample, int rows, Listener listener) {
    this.sample = sample;
    this.examples = sample.encoder().encode(sample.data(), listener);
    this.planner = new Planner(registry, workers, sample.encoder(), examples, Optional.empty());
    this.rows = rows;
    this.listener = listener;
  }

  /** The sample, encoded. */
  public Rows sample() {
    return examples;
  }

  /** The user's options, with what one machine would settle for a single model. */
  public Options settled(Options given) {
    Options options = planner.withDefaults(rows, given.with(Option.FOLDS, 1));
    planned(options);
    return new DataTrial(planner, rows, Problem.Purpose.STREAM, listener).settle(options);
  }

  /** The model that suits best, which must be one that a cluster can train. */
  public Assignment planned(Options options) {
    Assignment planned = planner.alone(rows, options, Problem.Purpose.STREAM);
    if (!(planned.learner() instanceof NetworkLearner)
        || planned.candidate().plan().orElseThrow().exact()
        || WrittenKernels.readsValues(
            planned.candidate().plan().orElseThrow(), sample.encoder().columns())) {
      throw new InputException(
          "An exact or full-rank model, a learner without a network and a kernel on text need all"
              + " rows on one machine; set inducing, or use the sparse model.");
    }
    planned.check();
    return planned;
  }

  /**
   * Trains the model, and calibrates it on any rows that were held out.
   *
   * @param remote the rows, given the seed of their order
   */
  public Model run(
      Assignment assignment,
      LongFunction<TrainingRows> remote,
      Optional<Rows> heldOut,
      Options options) {
    Snapshot end =
        new MemberJob(
                assignment,
                examples,
                MemberTask.seed(options, 0),
                Snapshot.START,
                listener,
                (step, steps, loss, snapshot) ->
                    listener.progress(new Listener.Progress(step, steps, loss)))
            .run(
                job ->
                    new Training(
                            assignment.architecture(),
                            rows,
                            remote.apply(job.seed()),
                            job,
                            Optional.empty(),
                            planner.workers())
                        .run());
    List<Member> members = List.of(assignment.load(end.weights(), end.losses()));
    Encoder encoder = sample.encoder();
    Registry registry = planner.registry();
    Validation validation =
        heldOut
            .map(
                held ->
                    Validation.of(
                        encoder.targets(),
                        held,
                        Member.votes(
                            members, held, List.of(IntStream.range(0, held.size()).toArray())),
                        independent(held)))
            .orElse(Validation.none(encoder.targets()));
    return new TrainedModel(
            ModelDescription.of(
                assignment.candidate().model(),
                List.of(ModelPart.alone(assignment, members)),
                encoder,
                heldOut.orElse(examples),
                validation,
                Provenance.of(
                    Map.of(
                        "sample",
                        Provenance.hash(sample.data(), registry, options, Rules.current(registry))),
                    rows + heldOut.map(Rows::size).orElse(0),
                    0,
                    options,
                    registry)),
            planner.workers(),
            List.of())
        .knowingGroups(examples);
  }

  private int independent(Rows held) {
    int group = sample.encoder().schema().sides().indexOf(SideColumn.GROUP);
    return group < 0
        ? held.size()
        : (int)
            IntStream.range(0, held.size())
                .mapToDouble(row -> held.side(row, group))
                .distinct()
                .count();
  }
}
