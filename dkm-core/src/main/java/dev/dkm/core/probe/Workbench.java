package dev.dkm.core.probe;

import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.Plugin;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.Extension;
import dev.dkm.core.internal.model.ModelFiles;
import dev.dkm.core.internal.network.Architecture;
import dev.dkm.core.internal.plugin.PluginLoader;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Precomputed;
import dev.dkm.core.internal.preprocess.Rules;
import dev.dkm.core.internal.preprocess.TrainingData;
import dev.dkm.core.internal.train.Blueprint;
import dev.dkm.core.internal.train.Fit;
import dev.dkm.engine.Workers;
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
public final class Workbench {
  final Registry registry;
  final Workers workers;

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

  /**
   * What one plugin offers, apart from the two built-in parts that cannot run outside their own
   * models.
   */
  public static List<Extension> offeredBy(Plugin plugin) {
    return new Registry(Set.of(plugin))
        .offers().stream()
            .filter(
                offer ->
                    !offer.id().equals(Precomputed.KERNEL)
                        && !offer.id().equals(Architecture.FULL_RANK))
            .map(offer -> new Extension(offer.kind(), offer.id(), offer.summary(), offer.source()))
            .toList();
  }

  /** The ids of one kind of extension. */
  public Set<String> ids(Class<?> kind) {
    return registry.ids(kind);
  }

  /** Calls an extension's factory. */
  public <T> T create(Class<T> kind, Spec spec) {
    return registry.create(kind, spec);
  }

  /** Does all that a fit does before it trains, and gives the recipe's plan. */
  public Plan plan(Dataset data, Options options) {
    TrainingData prepared = Fit.prepare(registry, data, options, Rules.CURRENT, Listener.SILENT);
    prepared.encoder().encode(data, Listener.SILENT).target(0, 0);
    return Blueprint.of(registry, prepared.encoder(), data.rows(), options).plan();
  }

  /** Fits a model. */
  public Model fit(Dataset data, Options options) {
    return new Fit(registry, workers, data, options, Listener.SILENT).start();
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
