package dev.dkm.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Latent;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.probe.Workbench;
import dev.dkm.network.probe.Rig;
import dev.dkm.network.probe.RigLoss;
import dev.dkm.network.probe.RigModel;
import dev.dkm.samples.Samples;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Reference values from an independent implementation, which golden.json gives in natural
 * parameters.
 */
class GoldenTest {
  private static final Workbench BENCH = new Workbench();
  private static final JsonNode GOLDEN = read();
  private static final Spec KERNEL = Spec.of("kernel").with("nugget", 1e-3 / 1.3);

  @ParameterizedTest
  @CsvSource({
    "table,false,1e-9",
    "imageMeanPool,false,1e-9",
    "imageNystromPool,false,1e-9",
    "table,true,1e-4",
    "imageMeanPool,true,1e-4",
    "imageNystromPool,true,1e-4"
  })
  void everyLayerMatches(String name, boolean float32, double tolerance) {
    JsonNode layers = GOLDEN.get(name);
    for (int last = 0; last < layers.size() - 1; last++) {
      List<Rig.Probe> probes =
          new Chain(layers, last, float32).rig(List.of(Rig.PROBE, Rig.POOL), "softmax", 1).probes();
      Rig.Probe probe = probes.get(probes.size() - 1);
      JsonNode expected = layers.get(last).get("expect");
      Samples.assertClose(
          probe.ii().toArray(), flat(expected.get("ii")), tolerance, "ii of layer " + last);
      Samples.assertClose(
          probe.ti().toArray(), flat(expected.get("ti")), tolerance, "ti of layer " + last);
      Samples.assertClose(
          probe.t().toArray(), flat(expected.get("t")), tolerance, "t of layer " + last);
    }
    Chain chain = new Chain(layers, layers.size() - 1, float32);
    Rig rig = chain.rig(List.of(), "softmax", 1);
    Latent latent = rig.latents().get(0);
    JsonNode expected = layers.get(layers.size() - 1).get("expect");
    Samples.assertClose(
        rig.value(latent.mean()).toArray(), flat(expected.get("mean")), tolerance, "mean");
    Samples.assertClose(
        rig.value(latent.variance()).toArray(),
        flat(expected.get("variance")),
        tolerance,
        "variance");
    assertMatches(total(rig) - total(chain.rig(List.of(), "softmax", 0)), expected.get("kl"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "imageMeanPool", "imageNystromPool"})
  void penaltiesMatch(String name) {
    JsonNode layers = GOLDEN.get(name);
    int[] grams = IntStream.range(0, layers.size()).filter(i -> layers.get(i).has("G")).toArray();
    assertThat(grams).hasSizeGreaterThan(1);
    for (int gram : grams) {
      Chain chain = new Chain(layers, gram, false);
      double free = total(chain.rig(List.of(Rig.POOL), "softmax", 1));
      for (String kind : List.of("kl", "taylorKl")) {
        chain.specs.set(gram - 1, Spec.of("gram").with("nu", 1).with("taylor", !kind.equals("kl")));
        assertMatches(
            total(chain.rig(List.of(Rig.POOL), "softmax", 1)) - free,
            layers.get(gram).get("expect").get(kind));
      }
    }
  }

  @Test
  void collapsedBoundMatches() {
    JsonNode layers = GOLDEN.get("table");
    JsonNode bound = layers.get(layers.size() - 1).get("collapsedBound");
    Chain chain = new Chain(layers, layers.size() - 2, false);
    chain.y = Matrix.of(5, 1, (i, j) -> bound.get("y").get(i).asDouble());
    chain.weights.put("likelihood0/noise", log(bound.get("noise").asDouble() - 1e-8));
    assertMatches(-total(chain.rig(List.of(), "gaussian", 1)), bound.get("expect"));
  }

  @Test
  void exactModelMatches() {
    JsonNode exact = GOLDEN.get("exact");
    JsonNode expected = exact.get("expect");
    Map<String, Matrix> weights = new HashMap<>();
    List<Spec> layers = new ArrayList<>(List.of(KERNEL));
    Function<List<Spec>, Rig> rig =
        stack ->
            new Rig(
                BENCH,
                new RigModel(
                    Spec.of("exact-input"),
                    stack,
                    Spec.of("gaussian"),
                    Shape.row(3),
                    2,
                    true,
                    1,
                    List.of(),
                    false),
                matrix(exact.get("X")),
                matrix(exact.get("Y")),
                weights);
    Stream.of("1", "3", "5").forEach(layer -> weights.put(layer + ".kernel/variance", log(1.3)));
    Stream.of("0", "1")
        .forEach(target -> weights.put("likelihood" + target + "/noise", log(0.2 - 1e-8)));
    for (int l = 0; l < 2; l++) {
      List<Rig.Probe> below =
          rig.apply(Stream.concat(layers.stream(), Stream.of(Rig.PROBE)).toList()).probes();
      weights.put(
          (2 * l + 2) + ".exact-gram/root",
          root(below.get(below.size() - 1).ii(), matrix(exact.get("G").get(l))));
      layers.addAll(
          List.of(Spec.of("exact-gram").with("nu", exact.get("nu").get(l).asDouble()), KERNEL));
    }
    Rig trained = rig.apply(layers);
    assertMatches(-total(trained), expected.get("objective"));
    assertMatches(
        -total(
            rig.apply(
                layers.stream()
                    .map(spec -> spec.equals(KERNEL) ? spec : spec.with("nu", 0))
                    .toList())),
        expected.get("logLikelihood"));

    Matrix test = matrix(exact.get("testX"));
    weights.putAll(trained.values());
    Rig marginal =
        new Rig(
            BENCH,
            new RigModel(
                Spec.of("exact-input"),
                layers,
                Spec.of("gaussian"),
                Shape.row(3),
                2,
                true,
                1,
                List.of(),
                false),
            test,
            Matrix.filled(3, 2, 0),
            weights);

    for (int target = 0; target < 2; target++) {
      int column = target;
      double[] mean =
          IntStream.range(0, 3)
              .mapToDouble(i -> expected.get("mean").get(i).get(column).asDouble())
              .toArray();
      Latent latent = marginal.latents().get(target);
      Samples.assertClose(marginal.value(latent.mean()).toArray(), mean, 1e-9, "mean");
      Samples.assertClose(
          marginal.value(latent.variance()).toArray(),
          IntStream.range(0, 3)
              .mapToDouble(i -> expected.get("covariance").get(i).get(i).asDouble())
              .toArray(),
          1e-9,
          "variance");
      List<Matrix> moments = trained.joint(test, target);
      Samples.assertClose(moments.get(0).toArray(), mean, 1e-9, "joint mean");
      Samples.assertClose(
          moments.get(1).toArray(), flat(expected.get("covariance")), 1e-9, "covariance");
    }
  }

  /** A golden chain up to one of its layers, as specs and weights. */
  private static final class Chain {
    final List<Spec> specs = new ArrayList<>();
    final Map<String, Matrix> weights = new HashMap<>();
    final Spec input;
    final Shape features;
    final Matrix x;
    final boolean float32;
    Matrix y;

    Chain(JsonNode layers, int last, boolean float32) {
      this.float32 = float32;
      JsonNode first = layers.get(0);
      boolean table = first.get("layer").asText().equals("dense-input");
      input =
          table
              ? Spec.of("dense-input")
              : Spec.of("patch-input").with("inducing", 3).with("standardise", false);
      features = table ? Shape.row(3) : Shape.image(5, 4, 2);
      x = matrix(first.get("X"));
      y = Matrix.of(x.rows(), table ? 2 : 3, (i, j) -> j == 0 ? 1 : 0);
      weights.put(table ? "input/inducing" : "input/patches", matrix(first.get("Z")));
      for (int i = 1; i <= last; i++) {
        add(layers.get(i), matrix(layers.get(i - 1).get("expect").get("ii")));
      }
    }

    private void add(JsonNode layer, Matrix kii) {
      String id = layer.get("layer").asText();
      String prefix = (specs.size() + 1) + "." + id + "/";
      switch (id) {
        case "kernel" -> {
          specs.add(KERNEL.with("kernel", layer.get("kernel").asText()));
          weights.put(prefix + "variance", log(layer.get("variance").asDouble()));
        }
        case "gram" -> {
          specs.add(Spec.of(id).with("nu", 0));
          weights.put(prefix + "root", root(kii, matrix(layer.get("G"))));
        }
        case "conv" -> {
          Matrix c = matrix(layer.get("C"));
          specs.add(
              Spec.of(id)
                  .with("inducing", c.rows())
                  .with("size", layer.get("C").get(0).size())
                  .with("stride", layer.get("stride").asInt()));
          weights.put(
              prefix + "mixing",
              Matrix.of(c.rows(), c.columns(), (i, j) -> c.get(i, j) * Math.sqrt(kii.rows())));
        }
        case "normalise" -> {
          specs.add(Spec.of(id));
          Stream.of("inducingScale", "dataScale")
              .forEach(name -> weights.put(prefix + name, log(layer.get(name).asDouble())));
        }
        case "skip" -> nest(layer.get("source").asInt());
        case "output" -> {
          weights.put(
              "output/mean0",
              value(Matrices.product(whitener(kii), Expr.of(matrix(layer.get("mu"))))));
          weights.put("output/root0", root(kii, matrix(layer.get("S"))));
        }
        default -> specs.add(Spec.of(id));
      }
    }

    /** Moves the layers after the source into a skip's branch. */
    private void nest(int source) {
      List<Spec> branch = specs.subList(source, specs.size());
      for (int i = 0; i < branch.size(); i++) {
        String from = (source + i + 1) + "." + branch.get(i).id() + "/";
        String to = (source + 1) + ".skip/branch." + (i + 1) + "/";
        Map.copyOf(weights)
            .forEach(
                (name, value) -> {
                  if (name.startsWith(from)) {
                    weights.put(to + name.substring(from.length()), value);
                  }
                });
      }
      Spec skip = Spec.of("skip").with("branch", branch);
      branch.clear();
      specs.add(skip);
    }

    Rig rig(List<Spec> more, String likelihood, double outputPenalty) {
      List<Spec> all = Stream.concat(specs.stream(), more.stream()).toList();
      return new Rig(
          BENCH,
          new RigModel(
              input,
              all,
              Spec.of(likelihood),
              features,
              y.columns(),
              false,
              outputPenalty,
              List.of(),
              float32),
          x,
          y,
          weights);
    }
  }

  private static double total(Rig rig) {
    RigLoss loss = rig.loss(rig.rows());
    return loss.evaluate(loss.point()) * rig.rows();
  }

  private static void assertMatches(double actual, JsonNode expected) {
    Samples.assertClose(new double[] {actual}, flat(expected), 1e-9, "the scalar");
  }

  /** The raw parameter whose whitened root gives g. */
  private static Matrix root(Matrix kii, Matrix g) {
    Matrix w = value(Matrices.product(whitener(kii), Matrices.cholesky(Expr.of(g))));
    return Matrix.of(
        w.rows(),
        w.rows(),
        (i, j) -> i == j ? Math.log(w.get(i, i)) : w.get(i, j) * Math.sqrt(w.rows()));
  }

  private static Expr whitener(Matrix kii) {
    return Matrices.invertLower(Matrices.cholesky(Expr.of(kii)));
  }

  private static Matrix value(Expr expr) {
    return Rig.constant(expr);
  }

  private static Matrix log(double value) {
    return Matrix.filled(1, 1, Math.log(value));
  }

  private static Matrix matrix(JsonNode rows) {
    return Matrix.of(
        IntStream.range(0, rows.size()).mapToObj(i -> flat(rows.get(i))).toArray(double[][]::new));
  }

  private static double[] flat(JsonNode node) {
    return node.isArray()
        ? IntStream.range(0, node.size())
            .mapToObj(i -> flat(node.get(i)))
            .flatMapToDouble(DoubleStream::of)
            .toArray()
        : new double[] {node.asDouble()};
  }

  private static JsonNode read() {
    try (InputStream in = GoldenTest.class.getResourceAsStream("/golden.json")) {
      return new ObjectMapper().readTree(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
