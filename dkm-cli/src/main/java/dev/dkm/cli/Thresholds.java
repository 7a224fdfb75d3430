package dev.dkm.cli;

import dev.dkm.api.InputException;
import dev.dkm.api.Predictions;
import dev.dkm.api.data.Cells;
import dev.dkm.api.data.Scaling;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** For the report on two classes: what each threshold on the second one's probability gives. */
final class Thresholds {
  private final List<String> classes;
  private final double[] p;
  private final int[] labels;

  Thresholds(List<String> classes, Predictions predictions, List<Integer> rows) {
    this.classes = classes;
    this.p = rows.stream().mapToDouble(row -> predictions.probabilities(row)[1]).toArray();
    this.labels =
        rows.stream()
            .mapToInt(row -> classes.indexOf(predictions.actualLabel(row).orElseThrow()))
            .toArray();
  }

  /** The ROC curve, and a table that has the user's own threshold too. */
  Map<String, Object> all(String target, Optional<Double> own) {
    int[] sizes = above(0);
    double[] sorted = DoubleStream.of(p).sorted().toArray();
    List<List<String>> table =
        new ArrayList<>(
            List.of(List.of("Threshold", "Found", "False alarms", "Precision", "Accuracy")));
    Stream.concat(IntStream.range(1, 10).mapToObj(tenth -> tenth / 10.0), own.stream())
        .distinct()
        .sorted()
        .forEachOrdered(
            cut -> {
              int[] n = above(cut);
              table.add(
                  List.of(
                      text(cut) + (own.equals(Optional.of(cut)) ? " (yours)" : ""),
                      share(n[1], sizes[1]),
                      share(n[0], sizes[0]),
                      share(n[1], n[0] + n[1]),
                      share(n[1] + sizes[0] - n[0], p.length)));
            });
    return Map.of(
        "name",
        target + " = " + classes.get(1),
        "table",
        table,
        "roc",
        IntStream.rangeClosed(0, 200)
            .mapToObj(
                i -> above(i == 0 ? 2 : sorted[(int) ((sorted.length - 1L) * (200 - i) / 199)]))
            .map(n -> List.of(n[0] / Math.max(1.0, sizes[0]), n[1] / Math.max(1.0, sizes[1])))
            .toList());
  }

  /**
   * The threshold that calibrated probabilities call for; or the cheapest on these rows, if
   * training has not seen them and that is cheaper beyond chance.
   */
  String suggestion(List<String> given, boolean unseen) {
    double[] costs = costs(given);
    double implied = rounded(costs[0] / (costs[0] + costs[1]));
    double cheapest =
        DoubleStream.of(p)
            .map(Thresholds::rounded)
            .filter(cut -> cut > 1e-4)
            .distinct()
            .boxed()
            .min(Comparator.comparingDouble(cut -> cost(cut, costs)))
            .orElse(implied);
    Scaling saving =
        Scaling.of(
            IntStream.range(0, p.length)
                .mapToDouble(i -> cost(i, implied, costs) - cost(i, cheapest, costs))
                .toArray());
    double cut =
        unseen && saving.mean() > 2 * saving.sd() / Math.sqrt(p.length) ? cheapest : implied;
    int[] n = above(cut);
    return "For your costs, use --threshold "
        + text(cut)
        + (cut == implied
            ? ", which follows from the probabilities as held-out rows calibrated them"
            : ", which is the cheapest on these held-out rows")
        + ". Here it misses "
        + (above(0)[1] - n[1])
        + " rows of '"
        + classes.get(1)
        + "' and "
        + n[0]
        + " of '"
        + classes.get(0)
        + "', at a cost of "
        + Summary.number(cost(cut, costs))
        + "; 0.5 costs "
        + Summary.number(cost(0.5, costs))
        + ".";
  }

  private double[] costs(List<String> given) {
    double[] costs = {1, 1};
    for (String text : given) {
      int sign = text.lastIndexOf('=');
      int label = classes.indexOf(text.substring(0, Math.max(0, sign)).strip());
      double cost = Cells.number(text.substring(sign + 1).strip(), false);
      if (label < 0 || !(cost > 0 && Double.isFinite(cost))) {
        throw new InputException(
            "--costs has '%s'; give a positive cost for getting a row of each class wrong, as in"
                + " %s=10,%s=1.",
            text, classes.get(1), classes.get(0));
      }
      costs[label] = cost;
    }
    return costs;
  }

  private double cost(double cut, double[] costs) {
    return IntStream.range(0, p.length).mapToDouble(i -> cost(i, cut, costs)).sum();
  }

  private double cost(int row, double cut, double[] costs) {
    return (p[row] >= cut ? 1 : 0) == labels[row] ? 0 : costs[labels[row]];
  }

  /** The rows of each class that reach a threshold. */
  private int[] above(double cut) {
    int[] counts = new int[2];
    IntStream.range(0, p.length).filter(i -> p[i] >= cut).forEach(i -> counts[labels[i]]++);
    return counts;
  }

  /** To two digits of its distance from the nearer end. */
  private static double rounded(double cut) {
    BigDecimal near = new BigDecimal(Math.min(cut, 1 - cut), new MathContext(2));
    return (cut > 0.5 ? BigDecimal.ONE.subtract(near) : near).doubleValue();
  }

  private static String text(double cut) {
    return BigDecimal.valueOf(cut).stripTrailingZeros().toPlainString();
  }

  private static String share(int part, int whole) {
    return whole == 0 ? "" : Summary.percent((double) part / whole);
  }
}
