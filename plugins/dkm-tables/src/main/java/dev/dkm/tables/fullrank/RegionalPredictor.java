package dev.dkm.tables.fullrank;

import com.google.common.base.Suppliers;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.learner.HeldRows;
import dev.dkm.api.spi.learner.LearnerContext;
import dev.dkm.api.spi.learner.Marginals;
import dev.dkm.api.spi.learner.Network;
import dev.dkm.api.spi.learner.Observation;
import dev.dkm.api.spi.learner.Predictor;
import dev.dkm.api.spi.learner.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Predicts each row by its own one of a model's {@link Regions}, which is compiled when it is first
 * needed. All share one kernel, so the first answers whatever else is asked.
 */
final class RegionalPredictor implements Predictor {
  private final LearnerContext context;
  private final List<Supplier<Predictor>> regions;
  private final Function<Rows, int[]> router;

  /** Each row's distribution is at a place in its region's. */
  private static final class Routed implements Marginals {
    private final Marginals[] parts;
    private final int[] regions;
    private final int[] places;
    private final Map<Integer, double[]> means = new ConcurrentHashMap<>();
    private final Map<Integer, double[]> variances = new ConcurrentHashMap<>();

    Routed(Marginals[] parts, int[] regions, int[] places) {
      this.parts = parts;
      this.regions = regions;
      this.places = places;
    }

    @Override
    public double[] means(int target) {
      return means.computeIfAbsent(target, key -> gathered(part -> part.means(target)));
    }

    @Override
    public double[] variances(int target) {
      return variances.computeIfAbsent(target, key -> gathered(part -> part.variances(target)));
    }

    @Override
    public List<Observation> observations(int row, int target) {
      return parts[regions[row]].observations(places[row], target);
    }

    @Override
    public double[] probabilities(int row) {
      return parts[regions[row]].probabilities(places[row]);
    }

    private double[] gathered(Function<Marginals, double[]> values) {
      return IntStream.range(0, regions.length)
          .boxed()
          .flatMapToDouble(
              row -> {
                Marginals part = parts[regions[row]];
                int width = values.apply(part).length / part.variances(0).length;
                return Arrays.stream(
                    values.apply(part), places[row] * width, (places[row] + 1) * width);
              })
          .toArray();
    }
  }

  RegionalPredictor(LearnerContext context, Map<String, Matrix> weights) {
    Network network = FullRankLearner.network(context);
    this.context = context;
    this.regions =
        Regions.all(weights).stream()
            .<Supplier<Predictor>>map(region -> Suppliers.memoize(() -> network.predictor(region)))
            .toList();
    this.router = Regions.router(network, weights, regions.size());
  }

  @Override
  public Marginals predict(Rows rows) {
    int[] nearest = router.apply(rows);
    int[] used = IntStream.of(nearest).distinct().toArray();
    Marginals[] parts = new Marginals[regions.size()];
    int[] places = new int[nearest.length];
    context.inParallel(
        used.length,
        index -> {
          int[] own =
              IntStream.range(0, nearest.length)
                  .filter(row -> nearest[row] == used[index])
                  .toArray();
          IntStream.range(0, own.length).forEach(i -> places[own[i]] = i);
          parts[used[index]] = regions.get(used[index]).get().predict(rows.select(own));
        });
    return new Routed(parts, nearest, places);
  }

  /** Each once, though regions overlap. */
  @Override
  public Optional<HeldRows> heldRows() {
    List<HeldRows> all =
        regions.stream().flatMap(region -> region.get().heldRows().stream()).toList();
    return all.isEmpty() ? Optional.empty() : Optional.of(HeldRows.union(all, Integer.MAX_VALUE));
  }

  @Override
  public boolean holdsRows() {
    return first().holdsRows();
  }

  @Override
  public Optional<Matrix> covariance(Rows rows, int target) {
    return first().covariance(rows, target);
  }

  @Override
  public Optional<Matrix> kernel(Rows rows) {
    return first().kernel(rows);
  }

  @Override
  public Optional<Matrix> embed(Rows rows, int layer) {
    return first().embed(rows, layer);
  }

  @Override
  public Map<String, Double> hyperparameters() {
    return first().hyperparameters();
  }

  @Override
  public Map<String, Double> objective() {
    return first().objective();
  }

  @Override
  public boolean isCostly() {
    return true;
  }

  private Predictor first() {
    return regions.get(0).get();
  }
}
