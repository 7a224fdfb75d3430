package dev.dkm.spark;

import com.google.common.collect.Iterators;
import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.spark.internal.Shard;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.slf4j.LoggerFactory;
import scala.Tuple2;

/**
 * A DataFrame's rows, numbered in the order of a {@link Shuffle}. So each has the same id however
 * they were partitioned and however often a task is retried. The last few are held out.
 */
final class ShuffledRows implements AutoCloseable {
  /** As many as a blend's full-rank model and its trees take on one machine. */
  private static final int MOST_BLENDED_ROWS = 50_000;

  private static final int MOST_SAMPLED_ROWS = 20_000;
  private static final int MOST_SAMPLED_BYTES = 50_000_000;
  private static final int MOST_ROWS = Integer.MAX_VALUE - 2 * Shard.GROUP;

  /** Far more than the features and classes that a model may have. */
  private static final int MOST_TRAITS = 100_000;

  /** Unless the user gives a share: a tenth of enough rows, and no more than calibrate well. */
  private static final int FEWEST_TO_CALIBRATE = 200;

  private static final double MOST_TO_CALIBRATE = 5000;

  /** The bytes of the rows that are converted at a time. */
  private static final int CHUNK_BYTES = 1 << 20;

  private final Layout unsettled;
  private final Options options;
  private final boolean blends;
  private final org.apache.spark.sql.Dataset<Row> given;
  private final org.apache.spark.sql.Dataset<Row> cached;

  /** With their ids, once they have been surveyed. */
  private org.apache.spark.sql.Dataset<Row> rows;

  /**
   * What the driver plans from.
   *
   * @param sample the first rows by id, and then a row for each {@link Trait} that they lack
   * @param labels a classifier's, as the DataFrame spells them
   * @param training how many rows are not held out
   */
  record Survey(
      Layout layout,
      Dataset sample,
      List<String> labels,
      int training,
      Optional<Dataset> heldOut) {}

  /** A blend gets a larger sample, and holds out none of the rows if that is all of them. */
  ShuffledRows(
      org.apache.spark.sql.Dataset<?> frame, Layout layout, Options options, boolean blends) {
    this.unsettled = layout;
    this.options = options;
    this.blends = blends;
    given = frame.select(layout.columns());
    cached =
        Shuffle.cached(
            frame,
            layout,
            options.get(Option.GROUP),
            options.get(Option.SEED).orElse(0),
            this::share);
    rows = cached;
  }

  @Override
  public void close() {
    cached.unpersist();
  }

  Survey survey() {
    rows = Numbering.numbered(cached);
    List<Row> fetched = new ArrayList<>();
    Survey survey = surveyAll(fetched);
    if (!(survey.sample() instanceof Table) || !survey.labels().isEmpty()) {
      return survey;
    }
    Screening screening = new Screening(survey.layout(), options);
    long parts = 1 + (survey.training() - 1L) / sampleSize(survey.layout(), MOST_SAMPLED_ROWS);
    List<Long> dropped =
        parts > 1
            ? screening.inParts(
                rows, survey.training() + survey.heldOut().map(Dataset::rows).orElse(0), parts)
            : screening.onDriver(given.collectAsList(), fetched);
    if (dropped.isEmpty()) {
      return survey;
    }
    LoggerFactory.getLogger(ShuffledRows.class)
        .warn(
            "Left out {} rows whose label is a total, a slip or the mark of a gap: {}. The option"
                + " skipRules keeps them.",
            dropped.size(),
            ColumnText.quoted(
                rows
                    .filter(functions.col(Numbering.ID).isInCollection(dropped))
                    .collectAsList()
                    .stream()
                    .map(row -> String.valueOf(row.get(row.size() - 2)))
                    .distinct()
                    .toList()));
    rows = Numbering.without(rows, dropped);
    return surveyAll(new ArrayList<>());
  }

  private static long sampleSize(Layout layout, int most) {
    return Math.max(64, Math.min(most, MOST_SAMPLED_BYTES / layout.inputs().bytes()));
  }

  /** It adds the rows that it fetches to a list. */
  private Survey surveyAll(List<Row> fetched) {
    long all = rows.count();
    if (all == 0 || all > MOST_ROWS) {
      throw new InputException("The DataFrame has %d rows; give it from 2 to %d.", all, MOST_ROWS);
    }
    Row first = rows.first();
    Map<Trait, Long> traits =
        traits(unsettled, first, options.get(Option.TASK).orElseThrow() == Task.CLASSIFICATION);
    Layout layout =
        new Layout(unsettled.inputs().settled(first, traits.keySet()), unsettled.others());
    long most = sampleSize(layout, blends ? MOST_BLENDED_ROWS : MOST_SAMPLED_ROWS);
    long training =
        blends && all <= most && !options.hasAny(Option.CALIBRATION)
            ? all
            : all - Math.min(most, Math.round(all * share(all)));
    long sampled = Math.min(most, training);
    Set<Long> witnesses = new HashSet<>(traits.values());
    Column number = functions.col(Numbering.ID);
    fetched.addAll(
        rows.filter(
                number.lt(sampled).or(number.geq(training)).or(number.isInCollection(witnesses)))
            .collectAsList());
    return new Survey(
        layout,
        layout.read(withIds(fetched, id -> id < sampled || witnesses.contains(id))),
        traits.keySet().stream()
            .filter(trait -> trait.kind() == Trait.Kind.CLASS)
            .map(Trait::value)
            .sorted()
            .toList(),
        (int) training,
        training == all
            ? Optional.empty()
            : Optional.of(layout.read(withIds(fetched, id -> id >= training))));
  }

  /** The training rows, dealt into shards. */
  JavaRDD<Shard> shards(Survey survey, byte[] preprocessing, int shards) {
    // The tasks must not capture the survey.
    Layout layout = survey.layout();
    int chunk =
        Shard.GROUP * (int) Math.max(16, CHUNK_BYTES / layout.inputs().bytes() / Shard.GROUP);
    int training = survey.training();
    Column id = functions.col(Numbering.ID);
    Column group = functions.floor(id.divide(Shard.GROUP));
    return rows.filter(id.lt(training))
        .repartitionById(shards, group.mod(shards).cast("int"))
        .sortWithinPartitions(id)
        .javaRDD()
        .mapPartitionsWithIndex(
            (index, part) -> {
              Shard shard = new Shard(index, shards);
              Iterators.partition(part, chunk)
                  .forEachRemaining(some -> shard.add(layout.read(some), preprocessing));
              return List.of(shard).iterator();
            },
            true);
  }

  private static List<Row> withIds(List<Row> rows, LongPredicate wanted) {
    return rows.stream().filter(row -> wanted.test(Numbering.id(row))).toList();
  }

  private double share(long all) {
    return options
        .get(Option.CALIBRATION)
        .orElse(all < FEWEST_TO_CALIBRATE ? 0 : Math.min(0.1, MOST_TO_CALIBRATE / all));
  }

  /** Each trait that a row has, and the id of the first such row. */
  private Map<Trait, Long> traits(Layout layout, Row first, boolean classes) {
    int inputs = layout.inputs().sources().size();
    List<Tuple2<String, Long>> found =
        rows.javaRDD()
            .mapPartitionsToPair(
                part -> {
                  Map<Trait, Long> own = new HashMap<>();
                  while (part.hasNext()) {
                    Row row = part.next();
                    Consumer<Trait> keep = trait -> own.putIfAbsent(trait, Numbering.id(row));
                    layout.inputs().traits(first, row, keep);
                    for (int at = inputs; at < row.size() - 1; at++) {
                      Trait.ofCell(first.get(at), row.get(at), at, keep);
                    }
                    if (classes) {
                      String label = String.valueOf(row.get(row.size() - 2));
                      keep.accept(new Trait(Trait.Kind.CLASS, 0, label));
                    }
                  }
                  return Iterators.transform(
                      own.entrySet().iterator(),
                      entry -> new Tuple2<>(entry.getKey().key(), entry.getValue()));
                })
            .reduceByKey(Math::min, 1)
            .take(MOST_TRAITS);
    if (found.size() == MOST_TRAITS) {
      throw new InputException(
          "The DataFrame has %d or more classes and inputs that vary; use fewer, or DkmRegressor"
              + " for a measured label.",
          MOST_TRAITS / 2);
    }
    return found.stream().collect(Collectors.toMap(pair -> Trait.of(pair._1()), Tuple2::_2));
  }
}
