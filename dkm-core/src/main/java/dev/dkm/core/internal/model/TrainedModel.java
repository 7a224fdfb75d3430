package dev.dkm.core.internal.model;

import com.google.common.base.Suppliers;
import dev.dkm.api.Explanation;
import dev.dkm.api.Forecast;
import dev.dkm.api.InputException;
import dev.dkm.api.JointPrediction;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.ModelInfo;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.Scores;
import dev.dkm.api.Suggestions;
import dev.dkm.api.Task;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.learner.Marginals;
import dev.dkm.api.spi.learner.Predictor;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.core.internal.blend.Combiner;
import dev.dkm.core.internal.blend.EnsemblePredictions;
import dev.dkm.core.internal.blend.Scoring;
import dev.dkm.core.internal.blend.Vote;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.PlainRows;
import dev.dkm.core.internal.preprocess.StandIns;
import dev.dkm.engine.Workers;
import dev.dkm.files.AtomicFile;
import dev.dkm.network.trace.MatrixRows;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A description, and what can be asked of it. */
public final class TrainedModel implements Model {
  private static final int MOST_PAIRED_ROWS = 8192;
  private static final int WARMING_ROWS = 640;

  private final ModelDescription description;
  private final Combiner combiner;
  private final Workers workers;
  private final List<Path> sources;
  private final boolean hasLabels;
  private final Opened opened = new Opened(this);
  private final Supplier<Optional<Table>> keptRows;

  /** The sources are the files that any rows which it holds came from. */
  public TrainedModel(ModelDescription description, Workers workers, List<Path> sources) {
    this.sources = sources;
    this.hasLabels =
        description.encoder().columns().stream()
            .anyMatch(column -> column.features().get(0).role() == Feature.Role.INDICATOR);
    this.description = description;
    this.combiner = description.combiner();
    this.workers = workers;
    this.keptRows =
        Suppliers.memoize(
            () ->
                description.blocks().stream()
                    .filter(part -> !part.isNoise() && encoder().hasPlainColumns())
                    .flatMap(part -> part.heldRows().stream())
                    .findFirst()
                    .flatMap(new PlainRows(encoder())::decoded));
  }

  @Override
  public ModelDescription info() {
    return description;
  }

  @Override
  public Predictions predict(Dataset data, Listener listener) {
    return predict(data, Options.DEFAULTS, listener);
  }

  @Override
  public EnsemblePredictions predict(Dataset data, Options options, Listener listener) {
    Rows examples = encoder().encode(data, listener);
    for (int row = 0; options.get(Option.STRICT).orElse(false) && row < examples.size(); row++) {
      if (!examples.flags(row).isEmpty()) {
        throw new InputException(
            "%s is flagged %s; correct it, or drop --strict.",
            data.table().place(row), String.join(";", examples.flags(row)));
      }
    }
    return predict(examples, options);
  }

  EnsemblePredictions predict(Rows examples, Options options) {
    if (options.get(Option.THRESHOLD).isPresent() && description.classes().size() != 2) {
      throw new InputException("--threshold needs a model of two classes; drop it.");
    }
    if (options.get(Option.TOP).isPresent() && description.task() == Task.REGRESSION) {
      throw new InputException("--top needs a model of classes; drop it.");
    }
    StandIns rows = StandIns.of(examples);
    List<Rows> views =
        Stream.concat(
                Stream.of(rows.size() == examples.size() ? examples : rows),
                encoder().encoding().views(options).stream()
                    .map(view -> rows.changed(encoder().features(), view)))
            .toList();
    List<List<Marginals>> voters =
        description.blocks().stream()
            .map(
                part ->
                    views.stream()
                        .flatMap(
                            view -> part.members().stream().map(member -> member.predict(view)))
                        .toList())
            .toList();
    return new EnsemblePredictions(
        encoder().targets(),
        examples,
        row ->
            description
                .groups()
                .map(groups -> groups.over(combiner, encoder(), examples, row))
                .orElse(combiner),
        row -> Vote.ballots(voters, rows.of(row), examples, row),
        options.get(Option.THRESHOLD));
  }

  @Override
  public Predictions predict(double[]... rows) {
    List<String> names = description.inputs();
    Matrix x = Matrix.of(rows);
    if (names.isEmpty()) {
      throw new InputException(
          "The model takes %s, not rows of numbers; pass it a Dataset.",
          encoder().encoding().noun());
    }
    if (x.rows() > 0 && x.columns() != names.size()) {
      throw new InputException(
          "The rows have %d values; give one for each of %s.", x.columns(), names);
    }
    Predictions predictions =
        predict(
            Table.of(
                IntStream.range(0, names.size())
                    .mapToObj(
                        j ->
                            Column.of(
                                names.get(j), Stream.of(rows).mapToDouble(row -> row[j]).toArray()))
                    .toList()));
    if (hasLabels) {
      IntStream.range(0, rows.length)
          .boxed()
          .flatMap(row -> predictions.flags(row).stream())
          .filter(flag -> flag.startsWith("unseen:"))
          .findFirst()
          .ifPresent(
              flag -> {
                throw new InputException(
                    "Column '%s' takes categories, and a number is none of them; pass a Table,"
                        + " whose columns can hold text.",
                    flag.substring(flag.indexOf(':') + 1));
              });
    }
    return predictions;
  }

  @Override
  public Scores evaluate(Dataset data, Listener listener) {
    return evaluate(data, Options.DEFAULTS, listener);
  }

  @Override
  public Scores evaluate(Dataset data, Options options, Listener listener) {
    Dataset labelled =
        encoder()
            .screened(data, description.blocks().get(0).assignment(), Optional.empty(), listener);
    if (labelled.rows() == 0) {
      throw new InputException("No row has a target to score against; give labelled data.");
    }
    EnsemblePredictions predictions = predict(labelled, options, listener);
    return Scoring.of(predictions, encoder().targets(), encoder().weights(labelled))
        .inFull(
            options.get(Option.TOP),
            description.first().baseline().map(rule -> predictions.by(rule.predictor())));
  }

  @Override
  public JointPrediction predictJoint(Dataset data) {
    return new Joint(this, paired(data)).prediction();
  }

  @Override
  public List<Matrix> sample(Dataset data, Options options) {
    Joint joint = new Joint(this, data);
    return IntStream.range(0, description.targets().size())
        .mapToObj(
            target ->
                joint.draws(
                    target,
                    options.get(Option.DRAWS).orElse(10),
                    options.get(Option.SEED).orElse(0)))
        .toList();
  }

  @Override
  public Suggestions suggest(
      Optional<Dataset> candidates, Optional<Dataset> pending, Options options) {
    return opened.ask(adviser -> adviser.suggest(opened, candidates, pending, options));
  }

  @Override
  public Forecast forecast(Options options) {
    return opened.ask(adviser -> adviser.forecast(opened, Optional.empty(), options));
  }

  @Override
  public Forecast forecast(Dataset future, Options options) {
    return opened.ask(adviser -> adviser.forecast(opened, Optional.of(future), options));
  }

  @Override
  public List<Explanation> explain(Dataset data) {
    return opened.ask(adviser -> adviser.explain(opened, data));
  }

  @Override
  public Map<String, Map<String, Double>> explainPieces(Dataset data) {
    return opened.ask(adviser -> adviser.explainPieces(opened, data));
  }

  @Override
  public Matrix embed(Dataset data, Options options) {
    return new MemberKernels(description).embed(encode(data), options.get(Option.LAYER));
  }

  @Override
  public Matrix gram(Dataset data, Options options, Listener listener) {
    return new MemberKernels(description)
        .gram(encoder().encode(paired(data), listener), options, listener);
  }

  @Override
  public List<Matrix> grams(Dataset data, int member) {
    return member(member).predictor().grams(encode(paired(data)), true);
  }

  @Override
  public List<Matrix> deepKernelGrams(Dataset data, int member) {
    return member(member).predictor().grams(encode(paired(data)), false);
  }

  @Override
  public Map<String, Matrix> parameters(int member) {
    return member(member).weights();
  }

  @Override
  public Map<String, Double> hyperparameters(int member) {
    return member(member).predictor().hyperparameters();
  }

  @Override
  public Map<String, Double> objective(int member) {
    return member(member).predictor().objective();
  }

  /** The scores on rows that all have a target, beside those of guessing. */
  public Scores besideGuessing(Dataset data) {
    return Scoring.of(
            predict(data, Options.DEFAULTS, Listener.SILENT), encoder().targets(), row -> 1)
        .besideGuessing();
  }

  /** This model, whose rows also came from some files. */
  public TrainedModel from(List<Path> more) {
    return new TrainedModel(
        description, workers, Stream.concat(sources.stream(), more.stream()).toList());
  }

  /** This model, also keeping some rows that have no target, if it keeps those that have one. */
  public TrainedModel keeping(Optional<Table> unlabelled) {
    return unlabelled
        .filter(rows -> keptRows().isPresent())
        .map(rows -> encoder().with(encoder().review().keeping(rows, encoder().columns())))
        .map(
            wider ->
                new TrainedModel(
                    description.with(description.blocks(), wider, description.provenance()),
                    workers,
                    sources))
        .orElse(this);
  }

  public List<Path> sources() {
    return sources;
  }

  /** This model, with the effects that some of its training rows show their groups to have. */
  public TrainedModel knowingGroups(Rows rows) {
    return description
        .groups()
        .map(
            groups ->
                groups.measured(
                    encoder(),
                    rows,
                    some ->
                        new TrainedModel(description.with(Optional.empty()), workers, sources)
                            .predict(some, Options.DEFAULTS)))
        .map(groups -> new TrainedModel(description.with(Optional.of(groups)), workers, sources))
        .orElse(this);
  }

  @Override
  public void save(Path path) {
    boolean telling =
        description.groups().isPresent()
            || encoder().columns().stream().anyMatch(column -> !column.values().isEmpty())
            || description.parts().stream().anyMatch(ModelInfo.Part::holdsRows);
    AtomicFile.write(path, telling ? sources : List.of(), this::write);
  }

  @Override
  public void write(OutputStream out) throws IOException {
    ModelFiles.write(description, out);
  }

  /** The training rows, if it holds them. */
  public Optional<Table> keptRows() {
    return keptRows.get();
  }

  /** Predicts enough made-up rows for a table's costly members to start on their vector code. */
  public void warmUp() {
    if (encoder().hasPlainColumns()) {
      Matrix x = encoder().schema().madeUp(WARMING_ROWS);
      Rows rows = new MatrixRows(x, x, encoder().columns());
      description.all().stream()
          .map(Member::predictor)
          .filter(Predictor::isCostly)
          .forEach(member -> member.predict(rows));
    }
  }

  Rows encode(Dataset data) {
    return encoder().encode(data, Listener.SILENT);
  }

  Encoder encoder() {
    return description.encoder();
  }

  Workers workers() {
    return workers;
  }

  private Member member(int index) {
    if (index < 0 || index >= description.members()) {
      throw new InputException(
          "There is no member %d; give one from 0 to %d.", index, description.members() - 1);
    }
    return description.all().get(index);
  }

  private static Dataset paired(Dataset data) {
    if (data.rows() < 1 || data.rows() > MOST_PAIRED_ROWS) {
      throw new InputException(
          "A matrix over %d rows is outside the limits; select from 1 to %d.",
          data.rows(), MOST_PAIRED_ROWS);
    }
    return data;
  }
}
