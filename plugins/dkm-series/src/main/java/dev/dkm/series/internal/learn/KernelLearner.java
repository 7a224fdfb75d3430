package dev.dkm.series.internal.learn;

import com.google.common.collect.MapMaker;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.math.Periodogram;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.WrittenKernels;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.learner.NetworkLearner;
import dev.dkm.api.spi.learner.Offer;
import dev.dkm.api.spi.learner.Problem;
import dev.dkm.api.spi.learner.Rows;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * For what the structural model does not take, such as classes or counts. It offers a GP on a
 * kernel that it writes: a trend, the cycles that the data shows, shorter swings, and the other
 * columns.
 */
public final class KernelLearner implements NetworkLearner {
  private static final int MOST_ROWS = 20_000;
  private static final int MOST_CYCLES = 2;

  public static final String ID = "series";

  /** Those whose first kernel can be a written one. */
  private static final Set<String> MODELS = Set.of("auto", "gp", "deep-kernel", "exact", "sparse");

  /** A run asks for offers several times, and a periodogram is slow. */
  private static final Map<Rows, String> FOUND = new MapMaker().weakKeys().makeMap();

  @Override
  public List<Offer> offer(Problem problem) {
    Options options = problem.options();
    if (!options.hasAny(Option.TIME_COLUMN)
        || Features.time(problem.schema()).isPresent()
        || options.hasAny(Option.KERNEL, Option.PRESET, Option.STACK, Option.INPUT)
        || !MODELS.contains(options.get(Option.MODEL).orElse("auto"))) {
      return List.of();
    }
    String kernel =
        FOUND.computeIfAbsent(
            problem.rows(), rows -> kernel(rows, options.get(Option.TIME_COLUMN).orElseThrow()));
    // With no other column, the usual models have nothing to add.
    Set<String> replaced =
        problem.schema().columns().size() > 1
            ? Set.of(RECIPES)
            : Set.of(RECIPES, "sparse", "gp", "exact", "full-rank");
    return NetworkLearner.byRecipe(problem.with(options.with(Option.KERNEL, Spec.parse(kernel))))
        .map(Offer::candidate)
        .map(
            candidate ->
                new Offer(
                    candidate
                        .withLearner(Spec.of(ID))
                        .withPlan(
                            candidate
                                .plan()
                                .orElseThrow()
                                .withNotes(
                                    List.of(
                                        "Found for the time series: --kernel '" + kernel + "'"))),
                    Offer.SPECIALIST,
                    replaced))
        .stream()
        .toList();
  }

  /** As {@link Option#KERNEL} takes it. */
  private static String kernel(Rows examples, String time) {
    double[] times = examples.values(time);
    List<Integer> rows =
        IntStream.range(0, times.length)
            .boxed()
            .filter(row -> !Double.isNaN(examples.target(row, 0)))
            .sorted(Comparator.comparingDouble(row -> -times[row]))
            .limit(MOST_ROWS)
            .toList();
    List<Double> cycles =
        new Periodogram(
                rows.stream().mapToDouble(row -> times[row]).toArray(),
                rows.stream().mapToDouble(row -> examples.target(row, 0)).toArray())
            .cycles();
    String t = "[" + escaped(time) + "]";
    List<String> terms = new ArrayList<>(List.of("rbf" + t));
    cycles.stream()
        .limit(MOST_CYCLES)
        .forEach(
            period ->
                terms.add(
                    String.format(Locale.ROOT, "rbf%s*periodic%s(period=%.6g)", t, t, period)));
    terms.addAll(List.of("rational-quadratic" + t, "matern32" + t));
    List<String> others =
        examples.columns().stream()
            .map(InputColumn::name)
            .filter(name -> !name.equals(time))
            .map(KernelLearner::escaped)
            .toList();
    if (!others.isEmpty()) {
      terms.add(
          "matern52[" + (others.size() > 20 ? WrittenKernels.ALL : String.join(",", others)) + "]");
    }
    return String.join("+", terms);
  }

  private static String escaped(String name) {
    return name.replace(",", "\\,");
  }
}
