package dev.dkm.spark;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.dkm.api.InputException;
import dev.dkm.api.Model;
import dev.dkm.core.internal.compute.Compute;
import dev.dkm.core.internal.engine.Feed;
import dev.dkm.core.internal.engine.Pass;
import dev.dkm.core.internal.engine.Program;
import dev.dkm.core.internal.engine.Workers;
import dev.dkm.core.internal.io.Container;
import dev.dkm.core.internal.io.Json;
import dev.dkm.core.internal.model.Header;
import dev.dkm.core.internal.model.TrainedModel;
import dev.dkm.core.internal.plugin.PluginLoader;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.train.Job;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** What a JVM keeps between tasks: its plugins, compiled programs and loaded models. */
final class Executor {
  private static final LoadingCache<ClassLoader, Registry> REGISTRIES =
      CacheBuilder.newBuilder()
          .maximumSize(4)
          .build(
              CacheLoader.from(
                  () -> new Registry(new LinkedHashSet<>(PluginLoader.onClassPath()))));

  /** A program serves one task at a time, so each job has a pool of them. */
  private static final LoadingCache<String, Queue<Program>> PROGRAMS =
      CacheBuilder.newBuilder()
          .maximumSize(4)
          .softValues()
          .build(CacheLoader.from(() -> new ConcurrentLinkedQueue<>()));

  /** Keyed by the identity of a broadcast's bytes, which live as long as the broadcast. */
  private static final LoadingCache<byte[], Model> MODELS =
      CacheBuilder.newBuilder()
          .weakKeys()
          .build(CacheLoader.from(file -> load(file, Workers.SERIAL)));

  private Executor() {}

  /** The plugins on the class path, those of {@code --jars} included. */
  static Registry registry() {
    return REGISTRIES.getUnchecked(Thread.currentThread().getContextClassLoader());
  }

  static Model model(byte[] file) {
    return MODELS.getUnchecked(file);
  }

  static Model load(byte[] file, Workers workers) {
    try {
      return TrainedModel.of(
          Container.read(
              new ByteArrayInputStream(file), "The model", Container.Kind.MODEL, Header.class),
          "The model",
          registry(),
          workers);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** One pass's sums over some rows. */
  static double[][] sum(String job, int passIndex, List<double[]> inputs, Feed feed)
      throws IOException {
    Queue<Program> idle = PROGRAMS.getUnchecked(job);
    Program program = idle.poll();
    if (program == null) {
      program = Json.MAPPER.readValue(job, Job.class).program(registry());
    }
    Pass<?> pass = program.passes().get(passIndex);
    if (!pass.inputs().stream()
        .map(input -> input.shape().size() + Compute.SLACK)
        .toList()
        .equals(inputs.stream().map(input -> input.length).toList())) {
      throw new InputException(
          "An executor built another model than the driver; give both the same versions of dkm and"
              + " its plugins.");
    }
    List<double[]> sums =
        pass.results().stream().map(result -> new double[result.shape().size()]).toList();
    Program.local(feed, Workers.SERIAL).stream(passIndex, pass, inputs, sums);
    idle.add(program);
    return sums.toArray(double[][]::new);
  }
}
