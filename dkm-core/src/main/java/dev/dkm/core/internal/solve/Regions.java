package dev.dkm.core.internal.solve;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.core.internal.format.Prefixes;
import dev.dkm.core.internal.network.Architecture;
import dev.dkm.core.internal.network.LayerScope;
import dev.dkm.core.internal.network.Network;
import dev.dkm.core.internal.network.Weights;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.engine.Feed;
import dev.dkm.engine.Pass;
import dev.dkm.engine.Program;
import dev.dkm.engine.SymmetricBlocks;
import dev.dkm.engine.Workers;
import dev.dkm.engine.graph.Graphs;
import dev.dkm.engine.linalg.Factoriser;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Splits many rows into regions by k-means under the kernel, so that the work grows in step with
 * the rows. Each region is solved with the rows around it, and a new row is predicted by the region
 * whose centre is nearest.
 */
public final class Regions {
  /** The rows in a region's solve; about half are its own. */
  static final int SIZE = 3072;

  /** The rows that the centres are made of. */
  private static final int LANDMARKS = 768;

  private static final int ROUNDS = 15;

  private static final String PREFIX = "region";
  private static final String ROUTER = PREFIX + "s/";
  private static final String CENTRES = "output/centres";
  private static final String OFFSETS = "output/offsets";

  private final Pass<?> router;
  private final List<Supplier<Pass<?>>> regions;

  /**
   * Predicts with a model's regions; {@code compile} makes the pass for the weights of one, when it
   * is first needed.
   */
  public Regions(
      Registry registry,
      Architecture architecture,
      Map<String, Matrix> values,
      Workers workers,
      Function<Map<String, Matrix>, Pass<?>> compile) {
    this.router = router(registry, architecture, part(values, ROUTER), workers);
    this.regions =
        IntStream.range(0, Graphs.at(values, ROUTER + OFFSETS).columns())
            .<Supplier<Pass<?>>>mapToObj(
                k -> Suppliers.memoize(() -> compile.apply(part(values, PREFIX + k + "/"))))
            .toList();
  }

  /** Whether a model is split into regions. */
  public static boolean areIn(Map<String, Matrix> values) {
    return values.containsKey(ROUTER + OFFSETS);
  }

  /** The weights of a model's first region; of the model itself if it has none. */
  public static Map<String, Matrix> first(Map<String, Matrix> values) {
    return part(values, PREFIX + "0/");
  }

  /** As {@link Pass#rows}. */
  public List<double[]> rows(Feed feed, Workers workers) {
    double[] scores = router.rows(feed, workers).get(0);
    int[] nearest =
        IntStream.range(0, feed.size()).map(row -> best(scores, row, regions.size())).toArray();
    int[] used = feed.size() == 0 ? new int[] {0} : IntStream.of(nearest).distinct().toArray();
    List<double[]> all =
        regions.get(used[0]).get().results().stream()
            .map(result -> new double[feed.size() * result.columns()])
            .toList();
    workers.forEach(
        used.length,
        (worker, index) -> {
          int[] rows =
              IntStream.range(0, nearest.length)
                  .filter(row -> nearest[row] == used[index])
                  .toArray();
          List<double[]> values =
              regions.get(used[index]).get().rows(feed.select(rows), Workers.SERIAL);
          for (int result = 0; result < all.size(); result++) {
            for (int i = 0; i < rows.length; i++) {
              int width = values.get(result).length / rows.length;
              System.arraycopy(
                  values.get(result), i * width, all.get(result), rows[i] * width, width);
            }
          }
        });
    return all;
  }

  /** The weights of each region, or of the whole model if it has none. */
  public static List<Map<String, Matrix>> all(Map<String, Matrix> values) {
    return areIn(values)
        ? IntStream.range(0, Graphs.at(values, ROUTER + OFFSETS).columns())
            .mapToObj(k -> part(values, PREFIX + k + "/"))
            .toList()
        : List.of(values);
  }

  static boolean owns(String name) {
    return name.startsWith(PREFIX);
  }

  /**
   * Adds the router and each region's solution to the weights. The rows must be in random order.
   */
  static void split(
      RowKernel kernel,
      Feed rows,
      Function<Feed, Map<String, Matrix>> solve,
      Map<String, Matrix> weights,
      Workers workers) {
    int count = (2 * rows.size() + SIZE - 1) / SIZE;
    weights.putAll(
        Prefixes.add(ROUTER, centres(kernel, RowKernel.range(rows, 0, LANDMARKS), count, workers)));
    double[] scores =
        router(kernel.registry(), kernel.architecture(), part(weights, ROUTER), workers)
            .rows(rows, workers)
            .get(0);
    double[] best =
        IntStream.range(0, rows.size())
            .mapToDouble(row -> scores[row * count + best(scores, row, count)])
            .toArray();
    for (int k = 0; k < count; k++) {
      int region = k;
      int[] near =
          IntStream.range(0, rows.size())
              .boxed()
              .sorted(Comparator.comparingDouble(row -> best[row] - scores[row * count + region]))
              .limit(SIZE)
              .mapToInt(row -> row)
              .sorted()
              .toArray();
      weights.putAll(Prefixes.add(PREFIX + k + "/", solve.apply(rows.select(near))));
    }
  }

  /**
   * A row's score for a centre is its inner product with it, less half the centre's squared length.
   */
  private static Map<String, Matrix> centres(
      RowKernel kernel, Feed landmarks, int count, Workers workers) {
    int n = landmarks.size();
    SymmetricBlocks gram = kernel.matrix(landmarks, workers);
    double[] centres = new double[n * count];
    double[] offsets = new double[count];
    IntStream.range(0, count).forEach(k -> centres[k * count + k] = 1);
    for (int round = 0; ; round++) {
      double[] scores = gram.times(centres, count);
      Arrays.setAll(
          offsets,
          k ->
              -IntStream.range(0, n)
                      .mapToDouble(i -> centres[i * count + k] * scores[i * count + k])
                      .sum()
                  / 2);
      if (round == ROUNDS) {
        return Map.of(
            RowKernel.ROWS,
            kernel.features(landmarks),
            CENTRES,
            Weights.matrix(Shape.shared(n, count), centres, 0),
            OFFSETS,
            Matrix.of(offsets));
      }
      Arrays.setAll(scores, at -> scores[at] + offsets[at % count]);
      assign(scores, n, count, centres);
    }
  }

  /**
   * Gives each centre an equal number of landmarks, the nearest pairs first, which keeps the
   * regions about the same size.
   */
  private static void assign(double[] scores, int n, int count, double[] centres) {

    double[] mean =
        IntStream.range(0, n)
            .mapToDouble(
                i -> Arrays.stream(scores, i * count, (i + 1) * count).average().orElseThrow())
            .toArray();
    int each = n / count;
    int[] sizes = new int[count];
    boolean[] taken = new boolean[n];
    Arrays.fill(centres, 0);
    IntStream.range(0, scores.length)
        .boxed()
        .sorted(Comparator.comparingDouble(at -> mean[at / count] - scores[at]))
        .forEachOrdered(
            at -> {
              if (!taken[at / count] && sizes[at % count] < each) {
                taken[at / count] = true;
                sizes[at % count]++;
                centres[at] = 1.0 / each;
              }
            });
  }

  private static Pass<?> router(
      Registry registry, Architecture architecture, Map<String, Matrix> values, Workers workers) {
    Weights weights = new Weights(values, null);
    Network network = new Network(registry, architecture, weights, Network.Mode.PREDICT, true);
    LayerScope scope = new LayerScope(network, "");
    Expr scores =
        Matrices.product(network.top().ti(), scope.solved(CENTRES)).plus(scope.solved(OFFSETS));
    return Program.prepare(
        network.ready(List.of(scores)),
        architecture.backend(1, workers, Factoriser.plain()),
        weights::write);
  }

  private static Map<String, Matrix> part(Map<String, Matrix> values, String prefix) {
    Map<String, Matrix> part = new HashMap<>(Maps.filterKeys(values, name -> !owns(name)));
    part.putAll(Prefixes.strip(prefix, values));
    return part;
  }

  private static int best(double[] scores, int row, int count) {
    int best = 0;
    for (int k = 1; k < count; k++) {
      best = scores[row * count + k] > scores[row * count + best] ? k : best;
    }
    return best;
  }
}
