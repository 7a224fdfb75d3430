package dev.dkm.core.internal.preprocess;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Cells;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.internal.Phrases;
import dev.dkm.api.spi.ScalarLikelihood;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds a target's classes, and their order. */
final class ClassLabels {
  private static final int MOST_CLASSES = 1000;

  private ClassLabels() {}

  /** As the data spells them. The support is that of a scalar likelihood, if one was chosen. */
  static List<String> of(
      ColumnText column,
      List<String> names,
      ScalarLikelihood.@Nullable Support support,
      Options options) {
    if (names.size() > 1) {
      throw new InputException(
          "Classification takes one target, not %d; train a model for each.", names.size());
    }
    Map<String, String> spelled = new HashMap<>();
    column.labels().forEach(label -> spelled.putIfAbsent(ColumnText.key(label), label));
    List<String> classes =
        spelled.values().stream()
            .sorted(
                Comparator.<String>comparingDouble(label -> Cells.number(label, false))
                    .thenComparing(label -> label))
            .toList();
    if (classes.size() == 1) {
      throw new InputException(
          "Every row has the class '%s'; give examples of at least two classes.", classes.get(0));
    }
    if (support == ScalarLikelihood.Support.BINARY && classes.size() > 2) {
      throw new InputException(
          "That likelihood takes two classes and '%s' has %d; use --likelihood softmax.",
          column.name(), classes.size());
    }
    if (classes.size() > MOST_CLASSES) {
      throw new InputException(
          "'%s' has %d classes and the limit is %d; merge some, or use --task regression.",
          column.name(), classes.size(), MOST_CLASSES);
    }
    if (options.get(Option.CLASS_ORDER).isEmpty()
        && (support != ScalarLikelihood.Support.ORDERED
            || classes.size() == 2
            || classes.stream().noneMatch(label -> Double.isNaN(Cells.number(label, false))))) {
      return classes;
    }
    List<String> order =
        options.get(Option.CLASS_ORDER).orElse(List.of()).stream().map(ColumnText::key).toList();
    List<String> missing =
        classes.stream().filter(label -> !order.contains(ColumnText.key(label))).toList();
    if (!missing.isEmpty()) {
      throw new InputException(
          "The place of the classes %s is not known; list all classes from lowest to highest with"
              + " --class-order.",
          Phrases.list(missing));
    }
    return classes.stream()
        .sorted(Comparator.comparingInt(label -> order.indexOf(ColumnText.key(label))))
        .toList();
  }
}
