package dev.dkm.core;

import com.google.inject.Inject;
import com.google.inject.Singleton;
import com.google.inject.name.Named;
import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.Plugin;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.internal.model.ModelDescription;
import dev.dkm.core.internal.model.ModelFiles;
import dev.dkm.core.internal.model.TrainedModel;
import dev.dkm.core.internal.plugin.PluginLoader;
import dev.dkm.core.internal.plugin.Readers;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.TrainingData;
import dev.dkm.core.internal.train.Checkpoints;
import dev.dkm.core.internal.train.CostEstimate;
import dev.dkm.core.internal.train.Fit;
import dev.dkm.core.internal.train.Provenance;
import dev.dkm.core.internal.train.Run;
import dev.dkm.core.internal.train.StartingModel;
import dev.dkm.core.internal.train.Update;
import dev.dkm.engine.Precision;
import dev.dkm.engine.Workers;
import dev.dkm.files.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reads data, fits models and loads them. Threads may share one instance. Wrong data or options
 * raise {@link InputException}.
 *
 * <pre>{@code
 * Dkm dkm = Dkm.create();
 * Dataset data = dkm.read(Path.of("concrete.csv"));
 * Model model = dkm.fit(data, Options.target("strength"));
 * Estimate first = model.predict(data).estimate(0);
 * model.save(Path.of("concrete.dkm"));
 * }</pre>
 */
@Singleton
public final class Dkm {
  private static final int MOST_THREADS = 1024;
  private static final int VALUES_IN_PART = 1 << 22;

  /** The bytes from which on reading a file leaves time to compile a model's vector code. */
  private static final int LONG_FILE = 1 << 20;

  private final Registry registry;
  private final Workers workers;

  @Inject
  Dkm(Registry registry, @Named(DkmModule.THREADS_NAME) int threads) {
    if (threads < 1 || threads > MOST_THREADS) {
      throw new InputException(
          "--threads is %d; give a number from 1 to %d.", threads, MOST_THREADS);
    }
    this.registry = registry.trainingBy(this::fit);
    this.workers = new Workers(threads);
  }

  /** An instance with the plugins on the class path, and a thread for each processor. */
  public static Dkm create() {
    return builder().build();
  }

  /** Sets up an instance with more plugins or fewer threads. */
  public static Builder builder() {
    return new Builder();
  }

  /** The settings of a {@link Dkm}. */
  public static final class Builder {
    private final List<Plugin> plugins = new ArrayList<>();
    private final Set<String> jars = new HashSet<>();
    private int threads = Runtime.getRuntime().availableProcessors();

    private Builder() {}

    /** The number of threads, which changes no result. */
    public Builder threads(int count) {
      threads = count;
      return this;
    }

    /** Adds a plugin. */
    public Builder plugin(Plugin plugin) {
      plugins.add(plugin);
      return this;
    }

    /**
     * Adds a jar, or each jar in a folder, with a class loader of its own that shares only the API.
     */
    public Builder plugin(Path jarOrFolder) {
      plugins.addAll(PluginLoader.in(jarOrFolder, jars));
      return this;
    }

    /** Registers the plugins. */
    public Dkm build() {
      // As DkmModule would, without the tenth of a second that Guice takes to start.
      return new Dkm(
          new Registry(
              new LinkedHashSet<>(
                  Stream.concat(PluginLoader.onClassPath().stream(), plugins.stream()).toList())),
          threads);
    }
  }

  /** Everything that the plugins offer. */
  public List<Extension> extensions() {
    return registry.offers().stream()
        .map(offer -> new Extension(offer.kind(), offer.id(), offer.summary(), offer.source()))
        .toList();
  }

  /**
   * The built-in options, then those that the plugins declare. {@link Options#of(Map, List)} takes
   * them.
   */
  public List<Option<?>> options() {
    return registry.options();
  }

  /** Reads a JSON config file, whose keys are the names of {@link #options}. */
  public Options readOptions(Path path) {
    return Json.options(path, options());
  }

  /** Reads a table or images. The readers are in dkm-data. */
  public Dataset read(Path path) {
    return read(path, Options.DEFAULTS, Listener.SILENT);
  }

  /** Reads with options such as {@link Option#DELIMITER} and {@link Option#SPLIT}. */
  public Dataset read(Path path, Options options, Listener listener) {
    return registry.blaming(
        () ->
            new Readers(registry)
                .read(path, StartingModel.reading(options, registry, workers), listener));
  }

  /** Reads in consecutive parts, so that a table need not fit in memory. */
  public void stream(Path path, Options options, Listener listener, Consumer<Dataset> parts) {
    registry.blaming(
        () -> {
          new Readers(registry).stream(path, options, listener, parts);
          return path;
        });
  }

  /** Reads rows for a model: in parts whose predictions fit in memory too. */
  public void stream(
      Model model, Path path, Options options, Listener listener, Consumer<Dataset> parts) {
    ModelDescription description = (ModelDescription) model.info();
    if (path.toFile().length() > LONG_FILE && workers.count() > 1) {
      CompletableFuture.runAsync(((TrainedModel) model)::warmUp).isDone();
    }
    int most =
        Math.max(
            1,
            VALUES_IN_PART
                / (description.encoder().features().size()
                    + 2 * description.all().size() * description.encoder().targets().outputs()));
    stream(
        path,
        options,
        listener,
        part -> {
          for (int from = 0; from == 0 || from < part.rows(); from += most) {
            parts.accept(
                part.rows() <= most
                    ? part
                    : part.select(
                        IntStream.range(from, Math.min(part.rows(), from + most)).toArray()));
          }
        });
  }

  /** How training would read each column, in words. */
  public Map<String, String> inspect(Dataset data, Options options) {
    return TrainingData.inspect(registry, data, options);
  }

  /** Fits a model. The same data, options and seed give the same model on one machine. */
  public Model fit(Dataset data, Options options) {
    return fit(data, options, Listener.SILENT);
  }

  /** Fits a model and reports its progress. */
  public Model fit(Dataset data, Options options, Listener listener) {
    return registry.blaming(() -> new Fit(registry, workers, data, options, listener).start());
  }

  /** Reads and fits, so that a checkpoint knows where its data is. */
  public Model fit(Path data, Options options, Listener listener) {
    long begun = System.nanoTime();
    Precision.warmUp(Files.isDirectory(data));
    Dataset rows = read(data, options, listener);
    return registry.blaming(
        () ->
            new Fit(registry, workers, rows, options, listener)
                .start(data.toAbsolutePath().toString(), begun));
  }

  /** Finishes the run in a checkpoint folder, reading its data from where it was. */
  public Model resume(Path folder, Listener listener) {
    return resume(
        folder,
        source(folder)
            .orElseThrow(
                () ->
                    new InputException(
                        "The run in %s did not read its data from a file; pass the data again.",
                        folder)),
        listener);
  }

  /** Where the run in a checkpoint folder read its data, unless that came from memory. */
  public Optional<Path> source(Path folder) {
    return Optional.of(Checkpoints.read(folder).file().source())
        .filter(source -> !source.isEmpty())
        .map(Path::of);
  }

  /** Finishes a run whose data has moved. */
  public Model resume(Path folder, Path data, Listener listener) {
    Run run = Checkpoints.read(folder);
    // Earlier releases stretched every picture.
    Options options =
        Options.DEFAULTS
            .with(Option.STRETCH, run.rules().encoding() < 3)
            .with(Options.of(run.file().options(), options()));
    // The first release hashed the rows beyond a limit too.
    return resume(
        folder,
        read(data, run.rules().encoding() == 1 ? options.without(Option.LIMIT) : options, listener),
        listener);
  }

  /**
   * Finishes a run on the same data, and gives exactly the model that it would have given unbroken.
   */
  public Model resume(Path folder, Dataset data, Listener listener) {
    return registry.blaming(() -> Fit.resume(registry, workers, folder, data, listener));
  }

  /**
   * A model that has also learned from some new rows, without the data that it was trained on.
   * Where that cannot be done well, it is refused.
   */
  public Model update(Model model, Dataset rows, Listener listener) {
    return registry.blaming(() -> new Update(registry, workers, model, listener).with(rows));
  }

  /**
   * A first design: rows that fill the space of {@link Option#BOUNDS}, to measure before there is a
   * model. {@code dev.dkm.advice.AdvicePlugin} declares their number and limits.
   */
  public Table design(Options options) {
    return registry.ask(adviser -> adviser.design(options));
  }

  /**
   * Whether some data is what a model was trained on: cell for cell, or else row for row if the
   * model holds its rows.
   */
  public boolean isTrainingData(Model model, Dataset data) {
    return Provenance.isOf((TrainedModel) model, data, registry);
  }

  /** Estimates what {@link #fit} would take, from a few seconds of trial steps. */
  public Cost estimate(Dataset data, Options options, Listener listener) {
    CostEstimate cost =
        registry.blaming(() -> new Fit(registry, workers, data, options, listener).estimate());
    return new Cost(cost.time(), cost.bytes());
  }

  /** Cross-validates several values of {@link Option#MODEL} on the same splits. */
  public List<Comparison> compare(
      Dataset data, List<String> models, int splits, Options options, Listener listener) {
    return compare(data, models, List.of(), splits, options, listener);
  }

  /** The same for each of those with each of several kernels, if any are given. */
  public List<Comparison> compare(
      Dataset data,
      List<String> models,
      List<Spec> kernels,
      int splits,
      Options options,
      Listener listener) {
    List<Options> variants =
        models.stream()
            .map(model -> Options.DEFAULTS.with(Option.MODEL, model))
            .flatMap(
                model ->
                    kernels.isEmpty()
                        ? Stream.of(model)
                        : kernels.stream().map(kernel -> model.with(Option.KERNEL, kernel)))
            .toList();
    return variants.isEmpty()
        ? List.of()
        : registry.blaming(
            () ->
                CrossValidation.run(registry, workers, data, variants, splits, options, listener));
  }

  /** Loads a model. This and predicting need no native library. */
  public Model load(Path path) {
    return ModelFiles.read(path, registry, workers);
  }

  /** Loads a model from the rest of a stream, and leaves it open. */
  public Model load(InputStream in) throws IOException {
    return ModelFiles.read(in, "The stream", registry, workers);
  }
}
