package dev.dkm.tables.rule;

import dev.dkm.api.Estimate;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Predictions;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.input.TableRule;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Leaves out targets that were mistyped. Such a value misses what the other rows predict by far
 * more than their own tail of misses allows, and a shift of its decimal mark would put it right. A
 * heavy tail fails the first test, and rare large values fail the second.
 */
final class Slips implements TableRule {
  private static final int FEWEST_ROWS = 8;

  /** The most of the rows that can be slips. */
  private static final double SHARE = 0.05;

  /** Minus the logarithm of the chance that honest rows look like slips. */
  private static final double SURPRISE = 8;

  /**
   * One miss this many times the next, or two that are twice that, are slips whatever caused them.
   */
  private static final double ABSURD = 100;

  /** The draws from a model that stand for the rows that it has seen. */
  private static final int DRAWS = 200;

  /**
   * A value, and what was expected.
   *
   * @param row -1 for a draw
   */
  private record Miss(int row, double value, double expected) {
    double size() {
      return Math.abs(value - expected);
    }

    /** Whether a power of ten brings it within a distance of what was expected. */
    boolean isShifted(double within) {
      return IntStream.rangeClosed(-6, 6)
          .anyMatch(power -> Math.abs(value * Math.pow(10, power) - expected) <= within);
    }

    /** The chance of that for any value. */
    double chance(double within) {
      return Math.abs(expected) <= within
          ? 1
          : Math.min(1, Math.log10((Math.abs(expected) + within) / (Math.abs(expected) - within)));
    }
  }

  @Override
  public int order() {
    return 40;
  }

  @Override
  public Table screen(Case given) {
    Table table = given.table();
    for (ColumnText cells :
        given.options().hasAny(Option.NOISE_COLUMN)
            ? List.<ColumnText>of()
            : Cases.measured(given)) {
      double[] y = Cases.numbers(cells);
      List<Miss> misses =
          given
              .model()
              .map(model -> byModel(model, given.table(), y, given.targets().indexOf(cells.name())))
              .orElseGet(() -> byPilot(given, y));
      double known =
          given
              .model()
              .flatMap(model -> model.info().validation())
              .map(
                  scores ->
                      scores
                          .targets()
                          .getOrDefault(cells.name(), scores.metrics())
                          .get("baselineRmse"))
              .orElse(0.0);
      Map<Integer, Miss> slips =
          slips(misses, known).stream()
              .filter(miss -> miss.row >= 0)
              .collect(Collectors.toMap(Miss::row, miss -> miss, (a, b) -> a, TreeMap::new));
      slips
          .values()
          .forEach(
              slip ->
                  given
                      .listener()
                      .warning(
                          String.format(
                              Locale.ROOT,
                              "%s, column '%s': %s looks mistyped, since the other rows suggest"
                                  + " about %.4g, and is left out; correct it, or keep it with"
                                  + " --skip-rules slips.",
                              given.table().place(slip.row),
                              cells.name(),
                              cells.label(slip.row),
                              slip.expected)));
      table =
          slips.isEmpty()
              ? table
              : Cases.rewritten(
                  table,
                  cells.name(),
                  row -> Optional.of("").filter(gap -> slips.containsKey(row)));
    }
    return table;
  }

  private static List<Miss> byPilot(Case given, double[] y) {
    double[] expected = Pilot.predict(given, y);
    return IntStream.range(0, y.length)
        .filter(row -> Double.isFinite(y[row]))
        .mapToObj(row -> new Miss(row, y[row], expected[row]))
        .toList();
  }

  /**
   * With draws from the model's own distributions, which are wide for rows unlike those that it has
   * seen.
   */
  private static List<Miss> byModel(Model model, Table table, double[] y, int target) {
    Predictions predictions = model.predict(table);
    int[] rows = IntStream.range(0, y.length).filter(row -> Double.isFinite(y[row])).toArray();
    Stream<Miss> draws =
        IntStream.range(0, rows.length == 0 ? 0 : Math.max(DRAWS, rows.length))
            .mapToObj(
                i -> {
                  Estimate estimate = predictions.estimate(rows[i % rows.length], target);
                  return new Miss(
                      -1, estimate.quantile((i % DRAWS + 0.5) / DRAWS), estimate.mean());
                });
    return Stream.concat(
            draws,
            IntStream.of(rows)
                .mapToObj(row -> new Miss(row, y[row], predictions.estimate(row, target).mean())))
        .toList();
  }

  /**
   * The largest set of the largest misses that passes. Under a tail like a power's, the j-th gap
   * between their logarithms is exponential, with a mean that falls as 1/j.
   */
  private static List<Miss> slips(List<Miss> all, double knownSpread) {
    int n = all.size();
    List<Miss> misses =
        all.stream().sorted(Comparator.comparingDouble(miss -> -miss.size())).toList();
    int tail = Math.min(n / 2, Math.max(10, Math.min(50, n / 10)));
    for (int j = n < FEWEST_ROWS ? 0 : (int) Math.min(1000, Math.max(2, SHARE * n)); j > 0; j--) {
      double next = misses.get(j).size();
      double base = misses.get(j + tail).size();
      double ratio = misses.get(j - 1).size() / next;
      if (!(base > 0 && ratio > 2)) {
        continue;
      }
      List<Miss> suspects = misses.subList(0, j);
      double heaviness =
          misses.subList(j, j + tail).stream()
              .mapToDouble(miss -> Math.log(miss.size() / base))
              .average()
              .orElseThrow();
      double within = 1.2 * next;
      double chance =
          suspects.stream().allMatch(miss -> miss.isShifted(within))
              ? suspects.stream()
                  .mapToDouble(miss -> miss.chance(within))
                  .reduce(1, (a, b) -> a * b)
              : 1;
      double surprise = j * Math.log(ratio) / heaviness;
      boolean shifted =
          chance < Math.max(0.1, Math.pow(0.7, 2 * j - 1))
              && surprise > SURPRISE + Math.max(-2, Math.log(chance));
      if (shifted
          || (j <= 2
              && ratio > ABSURD * j
              && surprise > 1.5 * SURPRISE
              && areFarOut(suspects, misses.subList(j, n), knownSpread))) {
        return suspects;
      }
    }
    return List.of();
  }

  /** Whether they also lie far beyond all other values. */
  private static boolean areFarOut(List<Miss> suspects, List<Miss> others, double knownSpread) {
    DoubleSummaryStatistics range = others.stream().mapToDouble(Miss::value).summaryStatistics();
    return suspects.stream()
        .allMatch(
            miss -> miss.size() > 5 * Math.max(4 * knownSpread, range.getMax() - range.getMin()));
  }
}
