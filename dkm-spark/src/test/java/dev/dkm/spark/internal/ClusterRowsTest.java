package dev.dkm.spark.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.Maps;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Images;
import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Shape;
import dev.dkm.api.math.Sums;
import dev.dkm.api.spi.Augmentation;
import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.InputLayer;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.Plugin;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.learner.Candidate;
import dev.dkm.api.spi.learner.NetworkLearner;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.core.internal.model.Assignment;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.Rules;
import dev.dkm.core.internal.preprocess.TrainingData;
import dev.dkm.engine.Backend;
import dev.dkm.engine.Program;
import dev.dkm.engine.Workers;
import dev.dkm.engine.linalg.Factoriser;
import dev.dkm.files.format.Headers;
import dev.dkm.network.output.Output;
import dev.dkm.network.probe.Rig;
import dev.dkm.network.trace.Architecture;
import dev.dkm.network.trace.Batch;
import dev.dkm.network.trace.Trace;
import dev.dkm.network.trace.Weights;
import dev.dkm.network.train.Epochs;
import dev.dkm.network.train.LocalRows;
import dev.dkm.network.train.Loss;
import dev.dkm.network.train.ProgramSpec;
import dev.dkm.samples.Samples;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterRowsTest {

  private static final int ROWS = 70;

  @ParameterizedTest
  @CsvSource({
    "table,1,70",
    "table,3,70",
    "table,20,70",
    "table,3,32",
    "images,1,70",
    "images,2,70",
    "images,7,70",
    "images,3,32"
  })
  void aStepEqualsTheSingleMachineStep(String kind, int count, int batch) {
    boolean images = kind.equals("images");
    Dataset data =
        images
            ? images()
            : Samples.wave(ROWS, 1).with(Column.of("sd", new Random(1).doubles(ROWS).toArray()));
    Options options =
        images ? Options.DEFAULTS : Options.target("y").with(Option.NOISE_COLUMN, "sd");
    Registry registry = Host.registry();
    Encoder encoder =
        TrainingData.of(registry, data, options, Rules.current(registry), Listener.SILENT)
            .encoder();
    Rows examples = encoder.encode(data, Listener.SILENT);
    Plan plan =
        new Plan(
            Spec.of("few"),
            Samples.specs(
                "kernel(nugget=0.01)", images ? "grouped" : "exact-gram", "kernel(nugget=0.01)"),
            false,
            5,
            1,
            images ? Samples.specs("jitter") : List.of(),
            List.of(),
            List.of());
    Assignment assignment =
        new Assignment(
            Candidate.of(Spec.of(NetworkLearner.RECIPES))
                .withPlan(plan)
                .withLikelihood(Spec.of(images ? "softmax" : "gaussian")),
            ROWS,
            encoder.schema(),
            registry,
            Workers.SERIAL);
    Architecture architecture = assignment.architecture();
    Backend backend = architecture.backend(batch, Workers.SERIAL, Factoriser.plain());
    Weights weights =
        new Weights(
            Map.of(), new Weights.Source(0, most -> Batch.of(examples), backend, Listener.SILENT));
    Loss loss =
        new Loss(
            Output.of(architecture, weights, Trace.Mode.TRAIN, true),
            ROWS,
            batch,
            Set.of(RateGroup.values()),
            backend);
    // At the start most gradients are zero.
    double[] point = new Random(2).doubles(loss.point().length, -0.5, 0.5).toArray();

    int[] ids =
        batch == ROWS
            ? IntStream.range(0, ROWS).toArray()
            : new Epochs(0, 5)
                .batch(1, 2)
                .flatMap(
                    group ->
                        IntStream.range(0, 16).map(i -> 16 * group + i % (group == 4 ? 6 : 16)))
                .toArray();
    loss.use(
        Program.local(
            new Batch(examples.select(ids), 9, LocalRows.augmentations(architecture)),
            Workers.SERIAL),
        9);
    double value = loss.evaluate(point);
    double[] expected = loss.gradient().clone();
    double largest = Arrays.stream(expected).map(Math::abs).max().orElseThrow();

    List<Shard> shards =
        IntStream.range(0, count)
            .mapToObj(
                index -> {
                  int each = Shard.groups(ROWS) / count + 1;
                  Shard shard = new Shard(index, index * each);
                  shard.add(
                      data.select(
                          IntStream.range(0, ROWS)
                              .filter(id -> id / Shard.GROUP / each == index)
                              .toArray()),
                      Headers.write(encoder.toEntry()));
                  return shard;
                })
            .toList();
    Cluster cluster =
        request ->
            shards.stream()
                .map(shard -> shard.answer(request))
                .filter(sums -> sums.length > 0)
                .reduce(PassRequest::add)
                .orElseThrow();
    ProgramSpec program =
        new ProgramSpec(
            Maps.transformValues(weights.values(), own -> Shape.shared(own.rows(), own.columns())),
            weights.facts(),
            ROWS,
            batch,
            List.of(RateGroup.values()),
            true);
    loss.use(
        new ClusterRows(
                cluster,
                ROWS,
                examples,
                spec ->
                    new PassRequest.Description(
                        new Fitting(encoder.toEntry(), assignment.toEntry(), options.asMap()),
                        spec),
                0)
            .batch(program, 1, 9),
        9);
    // Images too: each group's float32 sums are the same, and are added in float64.
    assertThat(loss.evaluate(point)).isCloseTo(value, within(1e-9));
    assertThat(largest).isGreaterThan(1e-4);
    assertThat(loss.gradient()).containsExactly(expected, within(1e-9 * Math.max(1, largest)));
  }

  private static Images images() {
    Random random = new Random(3);
    return new Images(
        Shape.image(3, 4, 2),
        IntStream.range(0, ROWS)
            .mapToObj(
                i -> {
                  byte[] pixels = new byte[24];
                  random.nextBytes(pixels);
                  return new Images.Image("", "class " + i % 3, pixels);
                })
            .toList());
  }

  /** Stand-ins for the other modules' layers, which an executor finds on its class path. */
  public static final class StandIns implements Plugin {
    @Override
    public int apiVersion() {
      return API_VERSION;
    }

    @Override
    public void register(Extensions extensions) {

      extensions.add(
          InputLayer.class,
          "few",
          "",
          settings ->
              (features, context) ->
                  Blocks.of(
                      features,
                      context.matrix(
                          "inducing",
                          RateGroup.INDUCING,
                          random -> Rig.random(5, features.columns(), 1))));
      extensions.add(
          Layer.class,
          "grouped",
          "",
          settings ->
              (input, context) ->
                  new Blocks(
                          input.ii(),
                          input
                              .ti()
                              .div(
                                  context.frozen(
                                      "mean",
                                      Sums.groupMeans(input.t()),
                                      Sums.columnMeans(input.t()))),
                          input.t())
                      .pooled());
      extensions.add(
          Augmentation.class,
          "jitter",
          "",
          settings ->
              (shape, source, target, random) ->
                  Arrays.setAll(target, i -> source[i] + random.nextDouble()));
    }
  }
}
