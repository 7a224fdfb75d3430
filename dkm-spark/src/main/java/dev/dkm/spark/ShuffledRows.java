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
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.slf4j.LoggerFactory;
import scala.Tuple2;
import scala.jdk.javaapi.CollectionConverters;

/**
 * A DataFrame's rows, numbered in the order of a {@link Shuffle}. So each has the same id however
 * they were partitioned and however often a task is retried. The last few are held out.
 */
final class ShuffledRows {
  private static final int MOST_SAMPLED_ROWS = 20_000;
  private static final int MOST_SAMPLED_BYTES = 50_000_000;
  private static final int MOST_ROWS = Integer.MAX_VALUE - 2 * Shard.GROUP;

  /** Far more than the features and classes that a model may have. */
  private static final int MOST_TRAITS = 100_000;

  /** Unless the user gives a share: a tenth of enough rows, and no more than calibrate well. */
  private static final int FEWEST_TO_CALIBRATE = 200;

  private static final double MOST_TO_CALIBRATE = 5000;

  private static final String ID = "id";

  /** Rows that are converted at a time; a whole number of groups. */
  private static final int CHUNK = 64 * Shard.GROUP;

  private final SparkSession session;
  private final org.apache.spark.sql.Dataset<Row> given;
  private final StructType schema;

  /** Not cached, since sorting Spark's shuffle files again is far quicker than serialising rows. */
  private JavaPairRDD<Row, Long> rows;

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

  ShuffledRows(org.apache.spark.sql.Dataset<?> frame, Layout layout, Options options) {
    var shuffled =
        Shuffle.of(
            frame,
            layout,
            options.get(Option.GROUP),
            options.get(Option.SEED).orElse(0),
            all -> share(all, options));
    session = shuffled.sparkSession();
    given = frame.select(layout.columns());
    schema = shuffled.schema().add(ID, DataTypes.LongType);
    rows = shuffled.javaRDD().zipWithIndex();
  }

  Survey survey(Layout unsettled, Options options) {
    List<Tuple2<Row, Long>> fetched = new ArrayList<>();
    Survey survey = surveyAll(unsettled, options, fetched);
    if (!(survey.sample() instanceof Table) || !survey.labels().isEmpty()) {
      return survey;
    }
    Screening screening = new Screening(survey.layout(), options);
    long parts = 1 + (survey.training() - 1L) / sampleSize(survey.layout());
    List<Row> dropped =
        parts > 1
            ? screening.inParts(rows, parts)
            : screening.onDriver(given.collectAsList(), withIds(fetched, id -> true));
    if (dropped.isEmpty()) {
      return survey;
    }
    LoggerFactory.getLogger(ShuffledRows.class)
        .warn(
            "Left out {} rows whose label is a total, a slip or the mark of a gap: {}. The option"
                + " skipRules keeps them.",
            dropped.size(),
            ColumnText.quoted(
                dropped.stream()
                    .map(row -> String.valueOf(row.get(row.size() - 1)))
                    .distinct()
                    .toList()));
    Set<Row> gone = new HashSet<>(dropped);
    rows = rows.filter(row -> !gone.contains(row._1())).keys().zipWithIndex();
    return surveyAll(unsettled, options, new ArrayList<>());
  }

  private static long sampleSize(Layout layout) {
    return Math.max(64, Math.min(MOST_SAMPLED_ROWS, MOST_SAMPLED_BYTES / layout.inputs().bytes()));
  }

  /** It adds the rows that it fetches to a list. */
  private Survey surveyAll(Layout unsettled, Options options, List<Tuple2<Row, Long>> fetched) {
    long all = rows.count();
    if (all == 0 || all > MOST_ROWS) {
      throw new InputException("The DataFrame has %d rows; give it from 2 to %d.", all, MOST_ROWS);
    }
    Row first = rows.keys().first();
    Map<Trait, Long> traits =
        traits(unsettled, first, options.get(Option.TASK).orElseThrow() == Task.CLASSIFICATION);
    Layout layout =
        new Layout(unsettled.inputs().settled(first, traits.keySet()), unsettled.others());
    long most = sampleSize(layout);
    long training = all - Math.min(most, Math.round(all * share(all, options)));
    long sampled = Math.min(most, training);
    Set<Long> witnesses = new HashSet<>(traits.values());
    // Each job sorts the rows again, so one fetches both sets.
    fetched.addAll(
        rows.filter(
                row -> row._2() < sampled || row._2() >= training || witnesses.contains(row._2()))
            .collect());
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
    int training = survey.training();
    JavaRDD<Row> numbered =
        rows.filter(row -> row._2() < training)
            .map(
                row ->
                    RowFactory.create(
                        Stream.concat(
                                CollectionConverters.asJava(row._1().toSeq()).stream(),
                                Stream.of(row._2()))
                            .toArray()));
    Column group = functions.floor(functions.col(ID).divide(Shard.GROUP));
    return session
        .createDataFrame(numbered, schema)
        .repartitionById(shards, group.mod(shards).cast("int"))
        .sortWithinPartitions(ID)
        .javaRDD()
        .mapPartitionsWithIndex(
            (index, part) -> {
              Shard shard = new Shard(index, shards);
              Iterators.partition(part, CHUNK)
                  .forEachRemaining(chunk -> shard.add(layout.read(chunk), preprocessing));
              return List.of(shard).iterator();
            },
            true);
  }

  private static List<Row> withIds(List<Tuple2<Row, Long>> rows, LongPredicate wanted) {
    return rows.stream().filter(row -> wanted.test(row._2())).map(Tuple2::_1).toList();
  }

  private static double share(long all, Options options) {
    return options
        .get(Option.CALIBRATION)
        .orElse(all < FEWEST_TO_CALIBRATE ? 0 : Math.min(0.1, MOST_TO_CALIBRATE / all));
  }

  /** Each trait that a row has, and the id of the first such row. */
  private Map<Trait, Long> traits(Layout layout, Row first, boolean classes) {
    int inputs = layout.inputs().sources().size();
    List<Tuple2<String, Long>> found =
        rows.mapPartitionsToPair(
                part -> {
                  Map<Trait, Long> own = new HashMap<>();
                  while (part.hasNext()) {
                    Tuple2<Row, Long> next = part.next();
                    Row row = next._1();
                    Consumer<Trait> keep = trait -> own.putIfAbsent(trait, next._2());
                    layout.inputs().traits(first, row, keep);
                    for (int at = inputs; at < row.size(); at++) {
                      Trait.ofCell(first.get(at), row.get(at), at, keep);
                    }
                    if (classes) {
                      String label = String.valueOf(row.get(row.size() - 1));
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
