package dev.dkm.tables.rule;

import com.google.common.collect.Multiset;
import com.google.common.collect.SortedMultiset;
import com.google.common.collect.TreeMultiset;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.spi.input.TableRule;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Finds an end of a target's values at which they pile up, as claims do at 0 and capped prices at
 * their cap.
 */
final class PileUps implements TableRule {
  private static final double LEAST_SHARE = 0.02;

  @Override
  public int order() {
    return 80;
  }

  @Override
  public Options settle(Case given) {
    List<ColumnText> targets = Cases.measured(given);
    if (targets.isEmpty()
        || targets.size() < given.targets().size()
        || given.options().hasAny(Option.TARGET_RANGE, Option.LIKELIHOOD)) {
      return Options.DEFAULTS;
    }
    List<String> ranges = targets.stream().map(PileUps::range).toList();
    if (ranges.stream().allMatch(":"::equals)) {
      return Options.DEFAULTS;
    }
    given
        .listener()
        .note(
            "The target piles up at an end, so predictions keep to --target-range "
                + String.join(",", ranges)
                + " (--skip-rules range frees them).");
    return Options.DEFAULTS.with(Option.TARGET_RANGE, ranges);
  }

  private static String range(ColumnText cells) {
    SortedMultiset<Double> values = TreeMultiset.create();
    Arrays.stream(Cases.numbers(cells))
        .filter(Double::isFinite)
        .forEach(value -> values.add(value + 0.0));
    // Two whole numbers are classes.
    return values.elementSet().size() < 3
        ? ":"
        : pile(values) + ":" + pile(values.descendingMultiset());
  }

  /** The first value, if it is a frequent 0 or far more frequent than the next. */
  private static String pile(SortedMultiset<Double> values) {
    List<Multiset.Entry<Double>> ends = values.entrySet().stream().limit(2).toList();
    int count = ends.get(0).getCount();
    double end = Objects.requireNonNull(ends.get(0).getElement());
    return count >= LEAST_SHARE * values.size()
            && (end == 0 ? count >= 3 : count >= 5 && count > 2 * ends.get(1).getCount())
        ? Column.of("", end).text(0)
        : "";
  }
}
