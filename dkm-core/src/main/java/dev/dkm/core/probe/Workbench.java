package dev.dkm.core.probe;

import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.spi.Given;
import dev.dkm.api.spi.Plugin;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.learner.Candidate;
import dev.dkm.core.Extension;
import dev.dkm.core.internal.model.ModelFiles;
import dev.dkm.core.internal.plugin.PluginLoader;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.train.Fit;
import dev.dkm.engine.Workers;
import dev.dkm.network.probe.Bench;
import dev.dkm.network.probe.Rig;
import dev.dkm.network.probe.RigLayers;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The plugins on the class path, some more, and the layers of a {@link Rig}. */
public final class Workbench implements Bench {
  private final Registry registry;
  private final Workers workers;

  /** On one thread. A plugin replaces any of its own class on the class path. */
  public Workbench(Plugin... plugins) {
    this(1, plugins);
  }

  /** On several threads. */
  public Workbench(int threads, Plugin... plugins) {
    Map<Class<?>, Plugin> all = new LinkedHashMap<>();
    Stream.of(PluginLoader.onClassPath(), List.of(plugins), List.of(new RigLayers()))
        .flatMap(List::stream)
        .forEach(plugin -> all.put(plugin.getClass(), plugin));
    this.registry = new Registry(new LinkedHashSet<>(all.values()));
    this.workers = new Workers(threads);
  }

  /** The plugins in a jar. */
  public static List<Plugin> pluginsIn(Path jar) {
    return PluginLoader.in(jar);
  }

  /** What one plugin offers. */
  public static List<Extension> offeredBy(Plugin plugin) {
    return new Registry(Set.of(plugin))
        .offers().stream()
            .map(offer -> new Extension(offer.kind(), offer.id(), offer.summary(), offer.source()))
            .toList();
  }

  @Override
  public Workers workers() {
    return workers;
  }

  @Override
  public Map<String, Given> givens(Spec likelihood) {
    return registry.givens(likelihood);
  }

  @Override
  public Set<String> ids(Class<?> kind) {
    return registry.ids(kind);
  }

  @Override
  public <T> T create(Class<T> kind, Spec spec) {
    return registry.create(kind, spec);
  }

  /** Does all that a fit does before it trains, and gives its first candidate. */
  public Candidate plan(Dataset data, Options options) {
    return new Fit(registry, workers, data, options, Listener.SILENT).firstCandidate();
  }

  /** Whether a learner offers anything for some data. */
  public boolean takes(String learner, Dataset data, Options options) {
    return new Fit(
            registry,
            workers,
            data,
            options.with(Option.LEARNERS, List.of(learner)).with(Option.FOLDS, 2),
            Listener.SILENT)
        .isTakenBy(learner);
  }

  /** Fits a model while a listener follows it. */
  public Model fit(Dataset data, Options options, Listener listener) {
    return new Fit(registry, workers, data, options, listener).start();
  }

  /** Finishes the run in a checkpoint folder. */
  public Model resume(Path folder, Dataset data) {
    return Fit.resume(registry, workers, folder, data, Listener.SILENT);
  }

  /** Fits a model. */
  public Model fit(Dataset data, Options options) {
    return fit(data, options, Listener.SILENT);
  }

  /** A model, after a trip through its file. */
  public Model reloaded(Model model) {
    try {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      model.write(bytes);
      return ModelFiles.read(
          new ByteArrayInputStream(bytes.toByteArray()), "The model", registry, workers);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The time so far in which work was shared between threads. */
  public long parallelNanos() {
    return workers.parallelNanos();
  }
}
