package dev.dkm.tables.rule;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.spi.input.TableRule;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Settles the task for a target with a few whole numbers, by whether their order carries
 * information.
 */
final class WholeTargets implements TableRule {
  static final int FEW = 10;
  private static final int ROWS_EACH = 5;
  private static final int SHUFFLES = 1000;

  /** The standard errors from which on the inputs tell the values apart. */
  private static final double SIGNIFICANT = 3;

  @Override
  public int order() {
    return 50;
  }

  @Override
  public Options settle(Case given) {
    List<ColumnText> targets = Cases.measured(given);
    if (given.targets().size() != 1
        || targets.isEmpty()
        || given
            .options()
            .hasAny(
                Option.TASK,
                Option.LIKELIHOOD,
                Option.LOG_TARGET,
                Option.NOISE_COLUMN,
                Option.TARGET_RANGE)) {
      return Options.DEFAULTS;
    }
    ColumnText cells = targets.get(0);
    double[] y = Cases.numbers(cells);
    double[] values =
        Arrays.stream(y).filter(Double::isFinite).distinct().limit(FEW + 1).sorted().toArray();
    if (values.length < 3
        || values.length > FEW
        || Arrays.stream(values).anyMatch(value -> value % 1 != 0)
        || cells.census().numbers()
            < Math.max(cells.census().filled(), ROWS_EACH * values.length)) {
      return Options.DEFAULTS;
    }
    boolean classes =
        !given.options().hasAny(Option.TIME_COLUMN)
            && (given.options().hasAny(Option.BALANCE, Option.CLASS_ORDER)
                || !isOrdered(
                    Neighbours.of(given, row -> Doubles.indexOf(values, y[row]), values.length),
                    values.length));
    given
        .listener()
        .note(
            "The target '"
                + cells.name()
                + "' has "
                + values.length
                + " whole values, which are read as "
                + (classes
                    ? "classes, since their order says nothing of the inputs"
                    : "numbers, since nothing shows them to be unordered")
                + " (--task changes it).");
    return Options.DEFAULTS.with(Option.TASK, classes ? Task.CLASSIFICATION : Task.REGRESSION);
  }

  private static boolean isOrdered(Neighbours near, int count) {
    double likeness = near.likeness(label -> true);
    // A weak effect of the inputs on a quantity shows more in the correlation than in exact
    // matches.
    if (likeness < SIGNIFICANT || near.correlation() > likeness) {
      return true;
    }
    Multiset<Integer> sizes = HashMultiset.create(Ints.asList(near.own()));
    double[][] contact = new double[count][count];
    for (int i = 0; i < near.own().length; i++) {
      int a = near.own()[i];
      int b = near.rival()[i];
      contact[Math.min(a, b)][Math.max(a, b)] +=
          1 / Math.sqrt((double) sizes.count(a) * sizes.count(b));
    }
    double given = length(contact, IntStream.range(0, count).toArray());
    KeyedRandom random = KeyedRandom.of(0, "orders");
    if (IntStream.range(0, SHUFFLES)
            .filter(k -> length(contact, random.permutation(count)) < given + 1e-9)
            .count()
        < 0.04 * SHUFFLES) {
      return true;
    }
    // Three or four separate classes often lie in a row by chance. A quantity's values also
    // overlap.
    double confused =
        IntStream.range(0, near.own().length)
            .filter(i -> near.own()[i] != near.nearest()[i])
            .count();
    double weakest =
        IntStream.range(1, count).mapToDouble(b -> contact[b - 1][b]).min().orElseThrow();
    return confused > 0.1 * near.own().length
        && IntStream.range(2, count)
            .allMatch(b -> IntStream.range(0, b - 1).allMatch(a -> contact[a][b] < weakest / 2));
  }

  /** How far apart an order puts the values that are in contact. */
  private static double length(double[][] contact, int[] places) {
    double sum = 0;
    for (int b = 0; b < places.length; b++) {
      for (int a = 0; a < b; a++) {
        sum += contact[a][b] * Math.abs(places[a] - places[b]);
      }
    }
    return sum;
  }
}
