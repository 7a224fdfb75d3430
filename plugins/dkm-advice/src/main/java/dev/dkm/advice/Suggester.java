package dev.dkm.advice;

import com.google.common.primitives.Ints;
import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.Suggestions;
import dev.dkm.api.Task;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.advice.OpenModel;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.learner.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the rows to measure next. */
final class Suggester {

  /** The best single rows, among which a batch is spread. */
  private static final int POOL = 400;

  private static final int RANDOM_POINTS = 1500;
  private static final int STARTS = 10;

  /** The places along a trade-off that get a search of their own. */
  private static final int MOST_SEARCHES = 8;

  /** The measured rows whose place on a trade-off is taken to be in doubt. */
  private static final int DOUBTED = 40;

  /** The logarithm of a chance that is none: six standard deviations. */
  private static final double HOPELESS = -21;

  private final Options options;
  private final Wishes wishes;
  private final Campaign campaign;
  private final OpenModel model;
  private final Surrogate surrogate;
  private final Optional<Dataset> pending;
  private final Beliefs underWay;
  private final int count;
  private final Random random;

  Suggester(
      OpenModel given, Optional<Dataset> candidates, Optional<Dataset> pending, Options options) {
    this.options = options;
    this.pending = pending;
    this.wishes = Wishes.of(given.model().info(), options);
    this.campaign = new Campaign(given, wishes, candidates, pending);
    this.model = campaign.model;
    this.surrogate = new Surrogate(model, wishes, campaign.measured);
    this.underWay = beliefs(pending);
    this.count = options.get(Option.COUNT).orElse(1);
    this.random = new Random(options.get(Option.SEED).orElse(0));
  }

  Suggestions among(Dataset candidates) {
    if (candidates.rows() == 0) {
      throw new InputException("There are no candidates; give at least one row.");
    }
    Table table = candidates.table();
    int[] allowed = keeping(table, wishes.onInputs()).toArray();
    if (allowed.length == 0) {
      throw new InputException(
          "No candidate meets %s; loosen that, or give others.",
          Limit.texts(
              Limit.conflict(
                  wishes.onInputs(), some -> keeping(table, some).findAny().isPresent())));
    }
    Optional<Table> rivals =
        known()
            .map(rows -> rows.select(keeping(rows, wishes.onInputs()).toArray()))
            .filter(rows -> rows.rows() > 0)
            .or(this::known);
    return choose(candidates.select(allowed), rivals, beliefs(rivals));
  }

  /** Among random rows, and the ends of climbs from the best of those and of the measured rows. */
  Suggestions within() {
    Map<String, InputColumn.Range> axes = Bounds.of(model, options);
    SearchSpace space =
        new SearchSpace(
            axes, Stream.concat(wishes.onInputs().stream(), keptSums(axes).stream()).toList());
    Optional<Table> rivals = known().map(rows -> rivals(rows, space));
    Beliefs measured = beliefs(rivals);
    Acquisition worth = start(measured).after(List.of(measured.plus(underWay).means()));
    List<double[]> all = new ArrayList<>(space.random(Math.max(RANDOM_POINTS, 4 * count), random));
    List<double[]> leading =
        rivals.map(rows -> space.nearest(rows.select(best(measured)))).orElse(List.of());
    all.addAll(0, leading);
    int leaders = leading.size();
    Table sample = space.table(all);
    Beliefs sampled = surrogate.beliefs(sample);
    for (int search = 0;
        search < (wishes.goals().size() > 1 ? Math.min(count, MOST_SEARCHES) : 1);
        search++) {
      Acquisition now = worth;
      Function<Table, double[]> value = rows -> logValues(now, rows, surrogate.beliefs(rows));
      List<double[]> ends =
          new LocalSearch(space, random)
              .climb(
                  IntStream.concat(
                          IntStream.of(
                              Ranks.highest(
                                  logValues(now, sample, sampled),
                                  search == 0 ? STARTS : STARTS / 2)),
                          IntStream.range(0, leaders)
                              .filter(
                                  i -> wishes.goals().size() == 1 || random.nextInt(leaders) < 3))
                      .mapToObj(all::get)
                      .toList(),
                  value);
      all.addAll(ends);
      Table found = space.table(ends);
      worth =
          now.after(
              List.of(
                  beliefs(Optional.of(found.select(Ranks.highest(value.apply(found), 1))))
                      .means()));
    }
    return choose(space.table(all), rivals, measured);
  }

  private Suggestions choose(Dataset candidates, Optional<Table> rivals, Beliefs measured) {
    Acquisition start = start(measured);
    Acquisition worth = start.after(List.of(measured.means()));
    Rows all = model.encode(candidates);
    Beliefs beliefs = surrogate.beliefs(candidates);
    checkChances(beliefs);
    double[] values = logValues(worth, candidates, beliefs);
    boolean alone = count == 1 && pending.isEmpty() && wishes.goals().size() <= 1;
    int[] order = Ranks.highest(values, values.length);
    if (alone && rivals.isPresent()) {
      order =
          new OtherCategories(model, wishes, rivals.get(), measured)
              .first(order, candidates.table(), values[order[0]]);
    }
    int[] pool = campaign.fresh(all, order, alone ? 1 : Math.max(POOL, 2 * count));
    Batch batch =
        new Batch(
            all.select(pool).features(), count, pending.map(rows -> model.encode(rows).features()));
    if (alone
        || model.schema().task() == Task.CLASSIFICATION
        || !model.pairsNewRows()
        || (pending.isPresent() && !model.hasPlainColumns())) {
      batch.apart(IntStream.of(pool).mapToDouble(row -> values[row]).toArray());
    } else {
      int[] doubted =
          Ranks.highest(worth.logValues(measured), wishes.goals().size() > 1 ? DOUBTED : 0);
      List<double[]> sure =
          IntStream.range(0, measured.size())
              .filter(row -> !Ints.contains(doubted, row))
              .mapToObj(row -> measured.means()[row])
              .toList();
      Dataset together =
          joined(
              Stream.of(
                      rivals.filter(rows -> doubted.length > 0).map(rows -> rows.select(doubted)),
                      pending,
                      Optional.of(candidates.select(pool)))
                  .<Dataset>flatMap(Optional::stream)
                  .toList());
      Futures futures =
          new Futures(
              start.after(sure),
              measured.select(doubted).plus(underWay).plus(beliefs.select(pool)),
              surrogate.covariances(together),
              random);
      int first = doubted.length + underWay.size();
      IntStream.range(0, first).forEach(futures::measure);
      batch.believing(futures, first, campaign.failures.logChances(model, candidates.select(pool)));
    }
    Dataset rows = candidates.select(batch.chosen.stream().mapToInt(i -> pool[i]).toArray());
    Predictions predictions = model.model().predict(rows);
    List<Double> chances =
        IntStream.range(0, wishes.ranges().isEmpty() ? 0 : rows.rows())
            .mapToObj(
                row ->
                    wishes.ranges().stream()
                        .mapToDouble(
                            range -> range.chance(predictions.estimate(row, range.target())))
                        .reduce(1, (a, b) -> a * b))
            .toList();
    return new Suggestions(
        rows, predictions, List.copyOf(batch.scores), chances, List.copyOf(campaign.notes));
  }

  /** The measured rows; typical ones if the model keeps none. */
  private Optional<Table> known() {
    return campaign.measured.or(
        () ->
            model.hasPlainColumns() ? model.decode(model.schema().madeUp(POOL)) : Optional.empty());
  }

  /** The rows to improve on: those that could be suggested, or else the nearest that could. */
  private Table rivals(Table rows, SearchSpace space) {
    int[] inside = keeping(rows, wishes.onInputs()).filter(space.bounds(rows)).toArray();
    if (inside.length > 0) {
      return rows.select(inside);
    }
    return space.table(
        Stream.concat(
                space.nearest(rows.select(best(beliefs(Optional.of(rows))))).stream(),
                space.random(1, random).stream())
            .toList());
  }

  /** The best few rows in each goal. */
  private int[] best(Beliefs rows) {
    return wishes.goals().stream()
        .flatMapToInt(
            goal ->
                IntStream.of(
                    Ranks.highest(
                        Stream.of(rows.means())
                            .mapToDouble(
                                means ->
                                    wishes.allows(means)
                                        ? goal.score(means[goal.target()])
                                        : Double.NEGATIVE_INFINITY)
                            .toArray(),
                        3)))
        .distinct()
        .toArray();
  }

  /** With no rows to go by, the best is taken to lie two standard deviations out. */
  private Acquisition start(Beliefs measured) {
    if (measured.size() > 0) {
      return Acquisition.below(wishes, List.of(measured.means()));
    }
    double[] far = new double[model.schema().targets().size()];
    wishes
        .goals()
        .forEach(
            goal ->
                far[goal.target()] =
                    model
                        .schema()
                        .scalings()
                        .get(goal.target())
                        .decode(
                            wishes.goals().size() > 1 ? -goal.direction() : 2 * goal.direction()));
    return Acquisition.below(wishes, List.of(far));
  }

  /** A limit of the user's on the same columns takes a sum's place. */
  private List<Limit> keptSums(Map<String, InputColumn.Range> axes) {
    List<String> numbers =
        axes.keySet().stream()
            .filter(name -> Objects.requireNonNull(axes.get(name)).numbers().isPresent())
            .toList();
    List<Limit> sums =
        campaign.measured.stream()
            .flatMap(rows -> KeptSums.in(rows, numbers).stream())
            .filter(
                sum ->
                    wishes.onInputs().stream()
                        .noneMatch(
                            limit ->
                                limit.weights().keySet().equals(sum.weights().keySet())
                                    && limit.weights().values().stream().distinct().count()
                                        == sum.weights().values().stream().distinct().count()
                                    && (limit.low() == limit.high() || sum.weights().size() > 2)))
            .toList();
    sums.forEach(
        sum ->
            campaign.notes.add(
                "Suggestions keep " + sum.text() + "; --subject-to on that sum replaces it."));
    return sums;
  }

  private void checkChances(Beliefs rows) {
    Predicate<List<Wishes.Range>> canHold =
        some ->
            IntStream.range(0, rows.size())
                .anyMatch(
                    row ->
                        some.stream()
                                .mapToDouble(
                                    range ->
                                        range.logChance(
                                            rows.means()[row][range.target()],
                                            rows.sds()[row][range.target()]))
                                .sum()
                            > HOPELESS);
    if (!canHold.test(wishes.ranges())) {
      throw new InputException(
          "By this model no row that may be suggested can meet %s; loosen that, or widen --bounds.",
          Limit.texts(
              Limit.conflict(wishes.ranges(), canHold).stream()
                  .flatMap(range -> range.limits().stream())
                  .toList()));
    }
  }

  private double[] logValues(Acquisition worth, Dataset rows, Beliefs beliefs) {
    double[] values = worth.logValues(beliefs);
    double[] chances = campaign.failures.logChances(model, rows);
    Arrays.setAll(values, row -> values[row] + chances[row]);
    return values;
  }

  private Beliefs beliefs(Optional<? extends Dataset> rows) {
    return rows.map(surrogate::beliefs).orElse(Beliefs.NONE);
  }

  /** The inputs of several tables, one below another. */
  private Dataset joined(List<Dataset> parts) {
    return parts.size() == 1
        ? parts.get(0)
        : Table.of(
            model.schema().columns().stream()
                .map(
                    input ->
                        Column.of(
                            input.name(),
                            parts.stream()
                                .map(
                                    part ->
                                        input.respelled(new ColumnText(part.table(), input.name())))
                                .flatMap(
                                    cells -> IntStream.range(0, cells.size()).mapToObj(cells::text))
                                .toArray(String[]::new)))
                .toList());
  }

  private static IntStream keeping(Table table, List<Limit> limits) {
    return IntStream.range(0, table.rows())
        .filter(
            limits.stream().map(limit -> limit.rows(table)).reduce(row -> true, IntPredicate::and));
  }
}
