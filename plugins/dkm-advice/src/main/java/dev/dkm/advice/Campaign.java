package dev.dkm.advice;

import dev.dkm.api.Options;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.advice.OpenModel;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.learner.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The runs so far: those that gave a result, those that failed or diverged, and those under way.
 */
final class Campaign {

  /**
   * How many times the range of the best two thirds a result must lie beyond those to have
   * diverged.
   */
  private static final double DIVERGED = 20;

  private static final int FEWEST_ROWS = 8;

  /** The user's, or one that has not seen the runs that diverged. */
  final OpenModel model;

  final Optional<Table> measured;
  final Failures failures;
  final List<String> notes = new ArrayList<>();
  private final BitSet indices = new BitSet();
  private final Set<Matrix> taken = new HashSet<>();

  Campaign(
      OpenModel given, Wishes wishes, Optional<Dataset> candidates, Optional<Dataset> pending) {
    BitSet diverged =
        given
            .heldRows()
            .map(rows -> diverged(rows, given.schema().targets(), wishes))
            .orElseGet(BitSet::new);
    measured =
        given
            .heldRows()
            .map(
                rows ->
                    rows.select(
                        IntStream.range(0, rows.rows())
                            .filter(row -> !diverged.get(row))
                            .toArray()));
    model = diverged.isEmpty() ? given : given.retrained(measured.orElseThrow(), Options.DEFAULTS);
    List<Feature> features =
        model.schema().columns().stream().flatMap(column -> column.features().stream()).toList();
    IntStream.range(0, features.size())
        .forEach(j -> indices.set(j, features.get(j).role() == Feature.Role.INDEX));
    List<double[]> worked = features(measured);
    Stream.concat(worked.stream(), features(pending).stream()).forEach(row -> taken.add(key(row)));
    List<double[]> failed = new ArrayList<>(features(given.unlabelledRows()));
    failed.removeIf(row -> taken.contains(key(row)));
    if (!failed.isEmpty() && candidates.isPresent()) {
      Set<Matrix> empty = failed.stream().map(this::key).collect(Collectors.toSet());
      // One sheet may list all candidates, with results for those that have been run.
      if (features(candidates).stream()
          .map(this::key)
          .allMatch(key -> taken.contains(key) || empty.contains(key))) {
        failed.clear();
      }
    }
    if (!failed.isEmpty()) {
      notes.add(
          "Rows with no result count as failed runs ("
              + failed.size()
              + " here); list any that are under way in --pending.");
    }
    if (!diverged.isEmpty()) {
      notes.add(
          diverged.cardinality()
              + " runs are so much worse than the others that they count as failed. The predictions"
              + " are from a model without them.");
      failed.addAll(
          features(given.heldRows().map(rows -> rows.select(diverged.stream().toArray()))));
    }
    failed.forEach(row -> taken.add(key(row)));
    failures = new Failures(failed, worked);
  }

  /**
   * The first of some rows that differ from each other and, unless none does, from those that have
   * been run.
   */
  int[] fresh(Rows rows, int[] order, int most) {
    double[] x = new double[rows.width()];
    Function<Set<Matrix>, int[]> unlike =
        seen ->
            IntStream.of(order)
                .filter(
                    row -> {
                      rows.features(row, x);
                      return seen.add(key(x));
                    })
                .limit(most)
                .toArray();
    int[] untried = unlike.apply(new HashSet<>(taken));
    return untried.length > 0 ? untried : unlike.apply(new HashSet<>());
  }

  private List<double[]> features(Optional<? extends Dataset> rows) {
    return rows.map(model::encode).map(Rows::features).stream()
        .flatMap(x -> IntStream.range(0, x.rows()).mapToObj(x::row))
        .toList();
  }

  /** A row's features to four decimals; those that point to raw values stay as they are. */
  private Matrix key(double[] x) {
    return Matrix.of(1, x.length, (i, j) -> indices.get(j) ? x[j] : Math.rint(1e4 * x[j]) + 0.0);
  }

  /** A few such results would flatten all the others in a model's eyes. */
  private static BitSet diverged(Table rows, List<String> targets, Wishes wishes) {
    BitSet diverged = new BitSet();
    Stream.concat(
            wishes.goals().stream(),
            wishes.ranges().stream()
                .flatMap(
                    range ->
                        Stream.of(
                            new Goal(range.target(), Double.isFinite(range.high()) ? -1 : 1, 0),
                            new Goal(range.target(), Double.isFinite(range.low()) ? 1 : -1, 0))))
        .forEach(
            goal -> {
              double[] scores =
                  Arrays.stream(new ColumnText(rows, targets.get(goal.target())).numbers())
                      .map(goal::score)
                      .toArray();
              double[] sorted = Arrays.stream(scores).filter(Double::isFinite).sorted().toArray();
              double edge = sorted[sorted.length / 3];
              double range = sorted[sorted.length - 1] - edge;
              IntStream.range(0, sorted.length < FEWEST_ROWS || range == 0 ? 0 : scores.length)
                  .filter(row -> scores[row] < edge - DIVERGED * range)
                  .forEach(diverged::set);
            });
    return rows.rows() - diverged.cardinality() < FEWEST_ROWS / 2 ? new BitSet() : diverged;
  }
}
