package dev.dkm.tables.fullrank;

import com.google.common.collect.Maps;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.learner.KernelMatrix;
import dev.dkm.api.spi.learner.Network;
import dev.dkm.api.spi.learner.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Splits many rows into regions by k-means under the kernel, so that the work grows in step with
 * the rows. Each region is solved with the rows around it, and a new row is predicted by the region
 * whose centre is nearest.
 */
final class Regions {
  /** The rows in a region's solve; about half are its own. */
  static final int SIZE = 3072;

  /** The rows that the centres are made of. */
  private static final int LANDMARKS = 768;

  private static final int ROUNDS = 15;

  private static final String PREFIX = "region";
  private static final String ROUTER = PREFIX + "s/";
  private static final String CENTRES = "centres";
  private static final String OFFSETS = "offsets";
  private static final String COUNTED = ROUTER + Network.OUTPUT + OFFSETS;

  private Regions() {}

  /** Whether a model is split into regions. */
  static boolean areIn(Map<String, Matrix> values) {
    return values.containsKey(COUNTED);
  }

  /** The weights of each region, or of the whole model if it has none. */
  static List<Map<String, Matrix>> all(Map<String, Matrix> values) {
    return areIn(values)
        ? IntStream.range(0, Objects.requireNonNull(values.get(COUNTED)).columns())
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
      LearnedKernel kernel,
      Rows rows,
      Function<List<Rows>, List<Map<String, Matrix>>> solve,
      Map<String, Matrix> weights) {
    int count = (2 * rows.size() + SIZE - 1) / SIZE;
    put(ROUTER, centres(kernel, rows.slice(0, LANDMARKS), count), weights);
    double[] scores = scores(kernel.network(), weights).apply(rows);
    double[] best =
        IntStream.range(0, rows.size())
            .mapToDouble(row -> scores[row * count + best(scores, row, count)])
            .toArray();
    List<Rows> regions = new ArrayList<>();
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
      regions.add(rows.select(near));
    }
    List<Map<String, Matrix>> solved = solve.apply(regions);
    IntStream.range(0, count).forEach(k -> put(PREFIX + k + "/", solved.get(k), weights));
  }

  /**
   * A row's score for a centre is its inner product with it, less half the centre's squared length.
   */
  private static Map<String, Matrix> centres(LearnedKernel kernel, Rows landmarks, int count) {
    int n = landmarks.size();
    KernelMatrix gram = kernel.matrix(landmarks);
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
            Network.ROWS,
            landmarks.features(),
            Network.OUTPUT + CENTRES,
            Matrix.of(n, count, centres),
            Network.OUTPUT + OFFSETS,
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

  /** Gives the region of each of some rows. */
  static Function<Rows, int[]> router(Network network, Map<String, Matrix> values, int count) {
    return scores(network, values)
        .andThen(
            scores ->
                IntStream.range(0, scores.length / count)
                    .map(row -> best(scores, row, count))
                    .toArray());
  }

  private static Function<Rows, double[]> scores(Network network, Map<String, Matrix> values) {
    return network
        .compile(
            part(values, ROUTER),
            output ->
                List.of(
                    Matrices.product(output.top().ti(), output.layer().solved(CENTRES))
                        .plus(output.layer().solved(OFFSETS))))
        .andThen(results -> results.get(0));
  }

  private static void put(String prefix, Map<String, Matrix> part, Map<String, Matrix> weights) {
    part.forEach((name, value) -> weights.put(prefix + name, value));
  }

  private static Map<String, Matrix> part(Map<String, Matrix> values, String prefix) {
    Map<String, Matrix> part = new HashMap<>(Maps.filterKeys(values, name -> !owns(name)));
    Maps.filterKeys(values, name -> name.startsWith(prefix))
        .forEach((name, value) -> part.put(name.substring(prefix.length()), value));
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
