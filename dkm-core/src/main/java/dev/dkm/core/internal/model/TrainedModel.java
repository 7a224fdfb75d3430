package dev.dkm.core.internal.model;

import dev.dkm.api.InputException;
import dev.dkm.api.JointPrediction;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.ModelInfo;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.Scores;
import dev.dkm.api.Task;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.core.files.AtomicFile;
import dev.dkm.core.internal.builtin.ExactLayers;
import dev.dkm.core.internal.network.Architecture;
import dev.dkm.core.internal.network.Batch;
import dev.dkm.core.internal.network.Network;
import dev.dkm.core.internal.network.Weights;
import dev.dkm.core.internal.output.ExactOutput;
import dev.dkm.core.internal.output.Output;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Examples;
import dev.dkm.core.internal.preprocess.Precomputed;
import dev.dkm.core.internal.preprocess.StandIns;
import dev.dkm.core.internal.preprocess.Targets;
import dev.dkm.engine.Backend;
import dev.dkm.engine.Feed;
import dev.dkm.engine.Program;
import dev.dkm.engine.Workers;
import dev.dkm.engine.linalg.Factoriser;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A description and its members' weights. */
public final class TrainedModel implements Model {
  private static final int MOST_PAIRED_ROWS = 8192;

  private final ModelDescription description;
  private final List<Map<String, Matrix>> weights;
  private final List<Member> members;
  private final Combiner combiner;
  private final Registry registry;
  private final Workers workers;

  public TrainedModel(
      ModelDescription description,
      List<Map<String, Matrix>> weights,
      List<Member> members,
      Registry registry,
      Workers workers) {
    this.description = description;
    this.weights =
        weights.stream().map(values -> Collections.unmodifiableMap(new TreeMap<>(values))).toList();
    this.members = members;
    this.combiner = description.combiner();
    this.registry = registry;
    this.workers = workers;
  }

  @Override
  public ModelInfo info() {
    return description;
  }

  @Override
  public Predictions predict(Dataset data, Listener listener) {
    return predict(data, Options.DEFAULTS, listener);
  }

  @Override
  public Predictions predict(Dataset data, Options options, Listener listener) {
    boolean mirror = options.get(Option.MIRROR).orElse(false);
    if (mirror && !description.encoder().takesImages()) {
      throw new InputException("--mirror needs a model of images; drop it.");
    }
    if (options.get(Option.TOP).isPresent() && description.task() == Task.REGRESSION) {
      throw new InputException("--top needs a model of classes; drop it.");
    }
    Examples examples = description.encoder().encode(data, listener);
    StandIns rows = new StandIns(description.encoder(), examples);
    Batch batch = new Batch(rows, rows.size(), row -> row, 0, List.of());
    List<Batch> views = mirror ? List.of(batch, batch.mirrored()) : List.of(batch);
    List<List<IntFunction<Vote>>> voters = new ArrayList<>();
    int first = 0;
    for (ModelPart part : description.blocks()) {
      List<IntFunction<Vote>> own = new ArrayList<>();
      for (Batch view : views) {
        for (Member member : members.subList(first, first + part.members())) {
          Member.Latents latents = member.latents(view, workers);
          own.add(row -> new Vote(member, latents, row, examples, rows.source(row)));
        }
      }
      voters.add(own);
      first += part.members();
    }
    return new EnsemblePredictions(
        description.encoder().targets(),
        examples,
        combiner,
        row ->
            IntStream.of(rows.of(row))
                .mapToObj(
                    each ->
                        voters.stream()
                            .map(own -> own.stream().map(voter -> voter.apply(each)).toList())
                            .toList())
                .toList());
  }

  @Override
  public Predictions predict(double[]... rows) {
    List<String> names = description.inputs();
    Matrix x = Matrix.of(rows);
    if (names.isEmpty()) {
      throw new InputException("The model takes images; pass it Images.");
    }
    if (x.rows() > 0 && x.columns() != names.size()) {
      throw new InputException(
          "The rows have %d values; give one for each of %s.", x.columns(), names);
    }
    return predict(
        Table.of(
            IntStream.range(0, names.size())
                .mapToObj(
                    j ->
                        Column.of(
                            names.get(j), Stream.of(rows).mapToDouble(row -> row[j]).toArray()))
                .toList()));
  }

  @Override
  public Scores evaluate(Dataset data, Listener listener) {
    return evaluate(data, Options.DEFAULTS, listener);
  }

  @Override
  public Scores evaluate(Dataset data, Options options, Listener listener) {
    Dataset labelled = description.encoder().labelled(data, listener);
    if (labelled.rows() == 0) {
      throw new InputException("No row has a target to score against; give labelled data.");
    }
    return Scoring.of(
        predict(labelled, options, listener),
        description.encoder().targets(),
        options.get(Option.TOP));
  }

  @Override
  public JointPrediction predictJoint(Dataset data) {
    Targets targets = description.encoder().targets();
    if (!description.architecture().input().id().equals(ExactLayers.INPUT)
        || !members.get(0).isConjugate()
        || members.size() > 1
        || targets.log()
        || Precomputed.holds(description.encoder().inputs())) {
      throw new InputException(
          "Joint predictions need a single exact model with Gaussian noise and no logarithm; train"
              + " with --model exact --folds 1.");
    }
    Examples examples = paired(data);
    double[][] rows = new double[examples.size()][description.encoder().features().size()];
    IntStream.range(0, rows.length).forEach(row -> examples.features(row, rows[row]));
    Weights wider = new Weights(ExactLayers.withRows(weights.get(0), Matrix.of(rows)), null);
    ExactOutput output =
        (ExactOutput)
            Output.trace(registry, description.architecture(), wider, Network.Mode.PREDICT, true);
    List<Matrix> moments =
        wider.evaluate(
            output
                .network()
                .ready(
                    IntStream.range(0, targets.outputs())
                        .boxed()
                        .flatMap(target -> output.joint(target).stream())
                        .toList()),
            Feed.EMPTY,
            backend());
    return new JointPrediction(
        Matrix.of(
            rows.length,
            targets.outputs(),
            (i, target) ->
                targets.scalings().get(target).decode(moments.get(2 * target).get(i, 0))),
        IntStream.range(0, targets.outputs())
            .mapToObj(
                target ->
                    Matrix.of(
                        rows.length,
                        rows.length,
                        (i, j) ->
                            moments.get(2 * target + 1).get(i, j)
                                * Math.pow(targets.scalings().get(target).sd(), 2)))
            .toList());
  }

  @Override
  public List<Matrix> grams(Dataset data, int member) {
    return grams(data, member, true);
  }

  /** {@code ti inverse(ii) ti'} with t on the diagonal; images are pooled first. */
  private List<Matrix> grams(Dataset data, int member, boolean learned) {
    Examples examples = paired(data);
    Weights values = new Weights(parameters(member), null);
    Architecture architecture = description.owners().get(member).architecture();
    if (architecture.isFullRank()) {
      return List.of();
    }
    Network network = new Network(registry, architecture, values, Network.Mode.PREDICT, learned);
    List<Expr> results =
        network.exposed().stream()
            .map(Blocks::pooled)
            .flatMap(blocks -> Stream.of(blocks.whiten().z(), blocks.t()))
            .toList();
    List<double[]> rows =
        Program.prepare(network.ready(results), backend(), values::write)
            .rows(Batch.of(examples), workers);
    return IntStream.range(0, results.size() / 2)
        .mapToObj(
            layer -> {
              Matrix z =
                  Weights.matrix(
                      Shape.shared(examples.size(), results.get(2 * layer).columns()),
                      rows.get(2 * layer),
                      0);
              Matrix outer =
                  values
                      .evaluate(List.of(Matrices.outer(Expr.of(z))), Feed.EMPTY, backend())
                      .get(0);
              return Matrix.of(
                  z.rows(),
                  z.rows(),
                  (i, j) -> i == j ? rows.get(2 * layer + 1)[i] : outer.get(i, j));
            })
        .toList();
  }

  @Override
  public List<Matrix> deepKernelGrams(Dataset data, int member) {
    return grams(data, member, false);
  }

  @Override
  public Map<String, Matrix> parameters(int member) {
    if (member < 0 || member >= description.members()) {
      throw new InputException(
          "There is no member %d; give one from 0 to %d.", member, description.members() - 1);
    }
    return weights.get(member);
  }

  @Override
  public Map<String, Double> hyperparameters(int member) {
    return learned(member).hyperparameters();
  }

  @Override
  public Map<String, Double> objective(int member) {
    return learned(member).objective();
  }

  private Learned learned(int member) {
    Map<String, Matrix> values = parameters(member);
    return new Learned(
        registry,
        description.owners().get(member).architecture(),
        values,
        description.encoder().targets());
  }

  /** The scores on rows that all have a target, beside those of guessing. */
  public Scores besideGuessing(Dataset data) {
    return Scoring.besideGuessing(
        predict(data), description.encoder().targets(), IntStream.range(0, data.rows()).toArray());
  }

  @Override
  public void save(Path path) {
    AtomicFile.write(path, this::write);
  }

  @Override
  public void write(OutputStream out) throws IOException {
    ModelFiles.write(description, weights, out);
  }

  private Backend backend() {
    return description.architecture().backend(1, workers, Factoriser.plain());
  }

  private Examples paired(Dataset data) {
    if (data.rows() < 1 || data.rows() > MOST_PAIRED_ROWS) {
      throw new InputException(
          "A matrix over %d rows is outside the limits; select from 1 to %d.",
          data.rows(), MOST_PAIRED_ROWS);
    }
    return description.encoder().encode(data, Listener.SILENT);
  }
}
