package dev.dkm.strings;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Cells;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Scaling;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.spi.Factories;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.WrittenKernels;
import dev.dkm.api.spi.input.Bag;
import dev.dkm.api.spi.input.ColumnKind;
import dev.dkm.api.spi.input.TableRule;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Tells short texts and untidy categories, such as job titles, from names, ids and tidy categories.
 * They are text if the words that different labels share tell of the target.
 */
record ShortTexts(Option<List<String>> listing, Factories factories) implements TableRule {
  /** Fewer categories have an indicator each, which serves them better. */
  private static final int FEW_CATEGORIES = 64;

  private static final int MOST_LABELS = 3000;

  /** The standard score of a correlation that chance does not give. */
  private static final double CLEAR = 3.5;

  /** The commonest classes that are tried. */
  private static final int CLASSES = 4;

  @Override
  public int order() {
    return 80;
  }

  @Override
  public Options settle(Case given) {
    Options options = given.options();
    Set<String> settled = new HashSet<>();
    options
        .asMap()
        .values()
        .forEach(
            value ->
                (value instanceof List<?> list ? list : List.of(value))
                    .forEach(name -> settled.add(name.toString())));
    WrittenKernels.in(options).stream()
        .flatMap(WrittenKernels::factors)
        .forEach(
            factor ->
                settled.addAll(
                    WrittenKernels.select(WrittenKernels.columns(factor), given.inputs())));
    List<String> texts =
        given.inputs().stream()
            .filter(
                name ->
                    !settled.contains(name)
                        && !given.targets().isEmpty()
                        && given.table().column(name).numbers().isEmpty()
                        && isText(given, given.cells(name)))
            .toList();
    if (texts.isEmpty()) {
      return Options.DEFAULTS;
    }
    given
        .listener()
        .note(
            "The words in "
                + ColumnText.quoted(texts)
                + " tell of the target, so they are read as text, which the model keeps"
                + " (--categorical or --ignore changes that).");
    return Options.DEFAULTS.with(
        listing,
        Stream.concat(options.get(listing).orElse(List.of()).stream(), texts.stream()).toList());
  }

  private boolean isText(Case given, ColumnText cells) {
    if (cells
            .labels()
            .filter(label -> !label.isEmpty())
            .limit(FEW_CATEGORIES)
            .allMatch(label -> !Double.isNaN(Cells.number(label, false)))
        || !cells.census().isText()) {
      return false;
    }
    List<String> distinct = Labels.distinct(cells);
    boolean open =
        Labels.areMostlyOwn(distinct, cells)
            || (distinct.size() > FEW_CATEGORIES && Bag.areReadUnder(given.options()));
    if (!open
        || factories.ids(ColumnKind.class).stream()
            .anyMatch(
                id ->
                    factories.create(ColumnKind.class, Spec.of(id)).suitability(cells)
                        > ColumnKind.LAST_RESORT)) {
      return false;
    }
    // One row for each label, so that a label's own effect does not pass for that of its words.
    Set<String> seen = new HashSet<>();
    ColumnText target = given.cells(given.targets().get(0));
    int[] rows =
        IntStream.range(0, cells.size())
            .filter(
                row ->
                    !target.label(row).isEmpty()
                        && !cells.label(row).isEmpty()
                        && seen.add(ColumnText.loose(cells.label(row))))
            .limit(MOST_LABELS)
            .toArray();
    List<Set<String>> words =
        IntStream.of(rows).mapToObj(row -> Set.copyOf(Labels.words(cells.label(row)))).toList();
    return outcomes(target, rows).anyMatch(y -> score(words, y) > CLEAR);
  }

  /**
   * A number's ranks and its values without the extremes, or the indicators of the commonest
   * classes.
   */
  private static Stream<double[]> outcomes(ColumnText target, int[] rows) {
    if (IntStream.of(rows).allMatch(row -> Double.isFinite(target.number(row)))) {
      double[] sorted = IntStream.of(rows).mapToDouble(target::number).sorted().toArray();
      return Stream.of(
          IntStream.of(rows)
              .mapToDouble(row -> Arrays.binarySearch(sorted, target.number(row)))
              .toArray(),
          IntStream.of(rows)
              .mapToDouble(
                  row ->
                      Math.max(
                          sorted[rows.length / 20],
                          Math.min(sorted[rows.length * 19 / 20], target.number(row))))
              .toArray());
    }
    return IntStream.of(rows)
        .mapToObj(target::label)
        .collect(Collectors.groupingBy(label -> label, TreeMap::new, Collectors.counting()))
        .entrySet()
        .stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(CLASSES)
        .map(
            common ->
                IntStream.of(rows)
                    .mapToDouble(row -> target.label(row).equals(common.getKey()) ? 1 : 0)
                    .toArray());
  }

  /**
   * Each label is predicted by the words of those before it. Without any link, the products with
   * the truth then add up to noise of a known size.
   */
  private static double score(List<Set<String>> words, double[] y) {
    Scaling scaling = Scaling.of(y);
    Map<String, double[]> sums = new HashMap<>();
    double agreement = 0;
    double squares = Double.MIN_NORMAL;
    for (int i : KeyedRandom.of(0, "texts").permutation(scaling.sd() > 0 ? y.length : 0)) {
      double own = scaling.encode(y[i]);
      double predicted = 0;
      for (String word : new TreeSet<>(words.get(i))) {
        double[] sum = sums.computeIfAbsent(word, key -> new double[2]);
        predicted += sum[0] / (sum[1] + 2);
        sum[0] += own;
        sum[1]++;
      }
      agreement += predicted * own;
      squares += predicted * predicted * (1 + own * own) / 2;
    }
    return agreement / Math.sqrt(squares);
  }
}
