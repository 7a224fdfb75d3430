package dev.dkm.spark;

import com.google.common.collect.Iterators;
import com.google.common.math.IntMath;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.spark.internal.Shard;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Row;
import org.slf4j.LoggerFactory;

/**
 * A DataFrame's rows, numbered in the order of a {@link Shuffle}. So each has the same id however
 * they were partitioned and however often a task is retried. The last few are held out.
 */
final class ShuffledRows implements AutoCloseable {
  /** As many as a blend's full-rank model and its trees take on one machine. */
  private static final int MOST_BLENDED_ROWS = 50_000;

  private static final int MOST_SAMPLED_ROWS = 20_000;
  private static final int MOST_SAMPLED_BYTES = 50_000_000;

  /** Unless the user gives a share: a tenth of enough rows, and no more than calibrate well. */
  private static final int FEWEST_TO_CALIBRATE = 200;

  private static final double MOST_TO_CALIBRATE = 5000;

  /** The bytes of the rows that are converted at a time. */
  private static final int CHUNK_BYTES = 1 << 20;

  private final Layout unsettled;
  private final Options options;
  private final boolean blends;
  private final org.apache.spark.sql.Dataset<Row> given;
  private KeyedRows rows;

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

  /** A survey and what it was made from: the fetched rows are the first and the held-out ones. */
  private record Findings(Survey survey, Sweep sweep, List<Row> fetched) {}

  /** A blend gets a larger sample, and holds out none of the rows if that is all of them. */
  ShuffledRows(
      org.apache.spark.sql.Dataset<?> frame, Layout layout, Options options, boolean blends) {
    this.unsettled = layout;
    this.options = options;
    this.blends = blends;
    given = frame.select(layout.columns());
    rows =
        Shuffle.of(
            frame,
            layout,
            options.get(Option.GROUP),
            options.get(Option.SEED).orElse(0),
            this::share);
  }

  @Override
  public void close() {
    rows.close();
  }

  Survey survey() {
    Findings found = findings();
    Survey survey = found.survey;
    if (!(survey.sample() instanceof Table) || !survey.labels().isEmpty()) {
      return survey;
    }
    Screening screening = new Screening(survey.layout(), options);
    int parts = 1 + (survey.training() - 1) / sampleSize(survey.layout(), MOST_SAMPLED_ROWS);
    List<Long> dropped =
        parts > 1
            ? screening.inParts(rows, found.sweep, parts)
            : screening.onDriver(given.collectAsList(), found.fetched);
    if (dropped.isEmpty()) {
      return survey;
    }

    KeyedRows left = rows.without(dropped);
    LoggerFactory.getLogger(ShuffledRows.class)
        .warn(
            "Left out {} rows whose label is a total, a slip or the mark of a gap: {}. The option"
                + " skipRules keeps them.",
            rows.count() - left.count(),
            ColumnText.quoted(
                rows.withKeys(dropped).stream()
                    .map(row -> String.valueOf(row.get(row.size() - 2)))
                    .distinct()
                    .toList()));
    rows = left;
    return findings().survey;
  }

  private static int sampleSize(Layout layout, int most) {
    return (int) Math.max(64, Math.min(most, MOST_SAMPLED_BYTES / layout.inputs().bytes()));
  }

  private Findings findings() {
    int all = rows.count();
    Row first = rows.first();
    Sweep sweep =
        Sweep.of(rows, unsettled, options.get(Option.TASK).orElseThrow() == Task.CLASSIFICATION);
    Map<Trait, Long> traits = sweep.traits();
    Layout layout =
        new Layout(unsettled.inputs().settled(first, traits.keySet()), unsettled.others());
    int most = sampleSize(layout, blends ? MOST_BLENDED_ROWS : MOST_SAMPLED_ROWS);
    int training =
        blends && all <= most && !options.hasAny(Option.CALIBRATION)
            ? all
            : all - (int) Math.min(most, Math.round(all * share(all)));
    int sampled = Math.min(most, training);
    List<Row> fetched =
        rows.fetch(List.of(new KeyedRows.Span(0, sampled), new KeyedRows.Span(training, all)));
    List<Row> sample = new ArrayList<>(fetched.subList(0, sampled));
    long reached = sample.isEmpty() ? -1 : KeyedRows.key(sample.get(sampled - 1));
    sample.addAll(rows.withKeys(traits.values().stream().filter(key -> key > reached).toList()));
    Survey survey =
        new Survey(
            layout,
            layout.read(sample),
            traits.keySet().stream()
                .filter(trait -> trait.kind == Trait.Kind.CLASS)
                .map(trait -> trait.value)
                .sorted()
                .toList(),
            training,
            training == all
                ? Optional.empty()
                : Optional.of(layout.read(fetched.subList(sampled, fetched.size()))));
    return new Findings(survey, sweep, fetched);
  }

  /** The training rows, dealt into shards. */
  JavaRDD<Shard> shards(Survey survey, byte[] preprocessing, int shards) {
    // The tasks must not capture the survey.
    Layout layout = survey.layout();
    int chunk =
        Shard.GROUP * (int) Math.max(16, CHUNK_BYTES / layout.inputs().bytes() / Shard.GROUP);
    int training = survey.training();
    int each = IntMath.divide(Shard.groups(training), shards, RoundingMode.UP);
    IntUnaryOperator start = shard -> (int) Math.min(training, (long) shard * each * Shard.GROUP);
    return rows.dealt(
            IntStream.range(0, shards)
                .mapToObj(k -> new KeyedRows.Span(start.applyAsInt(k), start.applyAsInt(k + 1)))
                .toList())
        .mapPartitionsWithIndex(
            (index, part) -> {
              Shard shard = new Shard(index, index * each);
              Iterators.partition(part, chunk)
                  .forEachRemaining(some -> shard.add(layout.read(some), preprocessing));
              return List.of(shard).iterator();
            },
            true);
  }

  private double share(long all) {
    return options
        .get(Option.CALIBRATION)
        .orElse(all < FEWEST_TO_CALIBRATE ? 0 : Math.min(0.1, MOST_TO_CALIBRATE / all));
  }
}
