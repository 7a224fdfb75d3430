package dev.dkm.core.internal.model;

import com.google.common.base.Suppliers;
import dev.dkm.api.Explanation;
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
import dev.dkm.core.files.AtomicFile;
import dev.dkm.core.internal.network.Batch;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.Examples;
import dev.dkm.core.internal.preprocess.PlainRows;
import dev.dkm.core.internal.preprocess.StandIns;
import dev.dkm.engine.Workers;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.Supplier;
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
  private final Supplier<Optional<Table>> keptRows = Suppliers.memoize(() -> KeptRows.of(this));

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
    Examples examples = encoder().encode(data, listener);
    for (int row = 0; options.get(Option.STRICT).orElse(false) && row < examples.size(); row++) {
      if (!examples.flags(row).isEmpty()) {
        throw new InputException(
            "%s is flagged %s; correct it, or drop --strict.",
            ((Table) data).place(row), String.join(";", examples.flags(row)));
      }
    }
    return predict(examples, options);
  }

  EnsemblePredictions predict(Examples examples, Options options) {
    if (options.get(Option.THRESHOLD).isPresent() && description.classes().size() != 2) {
      throw new InputException("--threshold needs a model of two classes; drop it.");
    }
    boolean mirror = options.get(Option.MIRROR).orElse(false);
    if (mirror && !description.encoder().takesImages()) {
      throw new InputException("--mirror needs a model of images; drop it.");
    }
    if (options.get(Option.TOP).isPresent() && description.task() == Task.REGRESSION) {
      throw new InputException("--top needs a model of classes; drop it.");
    }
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
                .toList(),
        options.get(Option.THRESHOLD));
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
  public Suggestions suggest(Dataset candidates, Options options) {
    if (options.get(Option.BOUNDS).isPresent()) {
      throw new InputException(
          "--candidates and --bounds both say where to look; give one of them.");
    }
    return new Suggester(this, options).among(candidates);
  }

  @Override
  public Suggestions suggest(Options options) {
    return new Suggester(this, options).within(options.get(Option.BOUNDS).orElse(List.of()));
  }

  @Override
  public List<Explanation> explain(Dataset data) {
    return new Shapley(this).explain(data);
  }

  @Override
  public Matrix embed(Dataset data, Options options) {
    return new Representations(this, registry)
        .embed(encoder().encode(data, Listener.SILENT), options.get(Option.LAYER));
  }

  @Override
  public List<Matrix> grams(Dataset data, int member) {
    return new Representations(this, registry)
        .grams(encoder().encode(paired(data), Listener.SILENT), member, true);
  }

  @Override
  public List<Matrix> deepKernelGrams(Dataset data, int member) {
    return new Representations(this, registry)
        .grams(encoder().encode(paired(data), Listener.SILENT), member, false);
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

  public ModelDescription description() {
    return description;
  }

  /** The weights of every member, those of a blend's noise included. */
  public List<Map<String, Matrix>> weights() {
    return weights;
  }

  /** The training rows, if it holds them. */
  public Optional<Table> keptRows() {
    return keptRows.get();
  }

  /** Up to so many training rows, across the target's range; made-up ones if it holds none. */
  Table typical(int count) {
    return keptRows()
        .map(
            rows -> {
              Examples examples = encoder().encode(rows, Listener.SILENT);
              List<Integer> sorted =
                  IntStream.range(0, rows.rows())
                      .boxed()
                      .sorted(Comparator.comparingDouble(row -> examples.target(row, 0)))
                      .toList();
              int size = Math.min(count, sorted.size());
              return rows.select(
                  IntStream.range(0, size)
                      .map(i -> sorted.get((int) ((i + 0.5) * sorted.size() / size)))
                      .toArray());
            })
        .orElseGet(() -> new PlainRows(encoder()).typical(count));
  }

  Encoder encoder() {
    return description.encoder();
  }

  Workers workers() {
    return workers;
  }

  Member member(int index) {
    return members.get(index);
  }

  MemberCovariance covariance(int member) {
    return new MemberCovariance(
        registry, description.owners().get(member).architecture(), weights.get(member));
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
