package dev.dkm.spark.internal;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.dkm.api.InputException;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.spi.Augmentation;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.core.internal.model.ModelDescription;
import dev.dkm.core.internal.model.ModelFiles;
import dev.dkm.core.internal.plugin.PluginLoader;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.InputPlaces;
import dev.dkm.core.internal.preprocess.SideColumns;
import dev.dkm.core.internal.preprocess.SideInput;
import dev.dkm.engine.Feed;
import dev.dkm.engine.Pass;
import dev.dkm.engine.Program;
import dev.dkm.engine.Workers;
import dev.dkm.files.Json;
import dev.dkm.files.format.Headers;
import dev.dkm.network.trace.Architecture;
import dev.dkm.network.trace.Batch;
import dev.dkm.network.train.LocalRows;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** What a JVM keeps between tasks: its plugins and its compiled programs. */
public final class Host {
  private static final LoadingCache<ClassLoader, Registry> REGISTRIES =
      CacheBuilder.newBuilder()
          .maximumSize(4)
          .build(
              CacheLoader.from(
                  () -> new Registry(new LinkedHashSet<>(PluginLoader.onClassPath()))));

  /** A program serves one task at a time, so each description has a pool of them. */
  private static final LoadingCache<ByteBuffer, Queue<Compiled>> PROGRAMS =
      CacheBuilder.newBuilder()
          .maximumSize(4)
          .softValues()
          .build(CacheLoader.from(() -> new ConcurrentLinkedQueue<>()));

  private record Compiled(Program program, List<Augmentation> augmentations) {}

  private Host() {}

  /** Builds a model from its file's bytes. */
  public static Model load(byte[] file, int threads) {
    try {
      return ModelFiles.read(
          new ByteArrayInputStream(file), "The model", registry(), new Workers(threads));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The columns that a model reads beside its inputs, where they are present. */
  public static List<String> sideColumns(Model model) {
    return ((ModelDescription) model.info())
        .encoder().sides().stream()
            .filter(side -> !side.isWeight())
            .map(SideInput::column)
            .toList();
  }

  /** Where a model's inputs lay in training. */
  public static Places places(Model model) {
    InputPlaces offered = ((ModelDescription) model.info()).encoder().places();
    return new Places(offered.count(), offered.places(), offered.vector());
  }

  /** The columns that training with these options reads beside its inputs and its target. */
  public static List<String> sideColumns(Options options) {
    Likelihood likelihood =
        options
            .get(Option.LIKELIHOOD)
            .map(spec -> registry().with(options.asMap()).create(Likelihood.class, spec))
            .orElse(null);
    return Stream.concat(
            SideColumns.named(options, likelihood).stream()
                .map(side -> options.get(side.option()).orElseThrow()),
            options.get(Option.GROUP).stream())
        .distinct()
        .toList();
  }

  /** Options as the JSON of a config file. */
  public static String text(Options options) {
    return Json.text(options.asMap());
  }

  /** The reverse of {@link #text}, with the place to name in an error. */
  public static Options options(String json, String place) {
    return Json.options(json.getBytes(StandardCharsets.UTF_8), place, registry().options());
  }

  /** The plugins on the class path, those of the thread's context included. */
  static Registry registry() {
    return REGISTRIES.getUnchecked(Thread.currentThread().getContextClassLoader());
  }

  /** One pass's sums over some of a shard's rows. */
  static double[][] sum(PassRequest request, Rows examples, int[] rows) {
    Queue<Compiled> idle = PROGRAMS.getUnchecked(ByteBuffer.wrap(request.program));
    Compiled compiled = Objects.requireNonNullElseGet(idle.poll(), () -> compile(request.program));
    Pass<?> pass = compiled.program().passes().get(request.pass);
    List<double[]> inputs = List.of(request.inputs);
    if (!pass.accepts(inputs)) {
      throw new InputException(
          "An executor built another model than the driver; give both the same versions of dkm and"
              + " its plugins.");
    }
    List<double[]> sums =
        pass.results().stream().map(result -> new double[result.shape().size()]).toList();
    Feed feed = new Batch(examples.select(rows), request.noiseKey, compiled.augmentations());
    Program.local(feed, Workers.SERIAL).stream(request.pass, pass, inputs, sums);
    idle.add(compiled);
    return sums.toArray(double[][]::new);
  }

  private static Compiled compile(byte[] json) {
    PassRequest.Description description = Headers.read(json, PassRequest.Description.class);
    Architecture architecture = description.fitting().assignment().architecture();
    // A program without a batch freezes state, for which the rows stay as they are.
    return new Compiled(
        description.program().program(architecture),
        description.program().batch() == 0 ? List.of() : LocalRows.augmentations(architecture));
  }
}
