package dev.dkm.conv;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.data.Scaling;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Picks;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.learner.Problem;
import dev.dkm.api.spi.learner.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Evenly spaced places among a table's columns, or among an array's values, that are one curve. */
record Curve(int first, int count, int step) {

  /** The fewest columns that are taken for a curve unasked. */
  private static final int SHORTEST = 24;

  /** The correlation that all neighbours in such a run reach, and that they reach on average. */
  private static final double LEAST = 0.7;

  private static final double USUAL = 0.9;
  private static final int MOST_ROWS = 300;

  /** How many times as long as it is wide an array must be, to be channels by time. */
  private static final int THIN = 8;

  private static final int MOST_CHANNELS = 32;

  /** As a layer's setting has them. */
  static String text(List<Curve> curves) {
    return curves.stream()
        .map(curve -> curve.first + ":" + curve.count + ":" + curve.step)
        .collect(Collectors.joining(" "));
  }

  static List<Curve> parse(String text) {
    if (!text.matches("\\d{1,7}(:[1-9]\\d{0,6}){2}( \\d{1,7}(:[1-9]\\d{0,6}){2})*")) {
      throw new InputException(
          "The curves are '%s'; write FIRST:COUNT:STEP for each, or use --signal.", text);
    }
    return Stream.of(text.split(" "))
        .map(own -> Stream.of(own.split(":")).mapToInt(Integer::parseInt).toArray())
        .map(own -> new Curve(own[0], own[1], own[2]))
        .toList();
  }

  /** Those that the user names, or else those that the data shows. */
  static List<Curve> in(Problem problem) {
    Optional<List<String>> named = problem.options().get(ConvPlugin.SIGNAL);
    if (problem.schema().spatial()) {
      return channels(
          problem.schema().features(),
          named.isPresent()
              || problem.options().get(Option.MODEL).filter(SignalLearner.ID::equals).isPresent());
    }
    List<InputColumn> columns = problem.schema().columns();
    return named
        .map(
            patterns ->
                patterns.stream().flatMap(pattern -> named(pattern, columns).stream()).toList())
        .orElseGet(() -> runs(problem.rows()));
  }

  /** Time runs along the longer side. */
  private static List<Curve> channels(Shape shape, boolean asked) {
    boolean down = shape.height() > shape.width();
    int length = Math.max(shape.height(), shape.width());
    int count = shape.size() / length;
    if (!asked
        && (length < SHORTEST
            || length < THIN * count
            || count > MOST_CHANNELS
            || shape.columns() > 1)) {
      return List.of();
    }
    return IntStream.range(0, count)
        .mapToObj(
            c ->
                down
                    ? new Curve(c, length, count)
                    : new Curve(
                        c / shape.columns() * length * shape.columns() + c % shape.columns(),
                        length,
                        shape.columns()))
        .toList();
  }

  /** Columns that are unevenly spaced among the others make a curve for each even stretch. */
  private static List<Curve> named(String pattern, List<InputColumn> columns) {
    List<String> names = columns.stream().map(InputColumn::name).toList();
    String[] ends = pattern.split(":", -1);
    int[] places =
        IntStream.range(0, names.size())
            .filter(
                j ->
                    (ends.length == 2 && names.contains(ends[0]) && names.contains(ends[1]))
                        ? (j >= names.indexOf(ends[0]) && j <= names.indexOf(ends[1]))
                        : (pattern.endsWith("*")
                            && names.get(j).startsWith(pattern.substring(0, pattern.length() - 1))))
            .filter(j -> isNumber(columns.get(j)))
            .toArray();
    if (places.length < 4) {
      throw new InputException(
          "--signal has '%s', which matches %d input columns of numbers; give the start of at least"
              + " 4 names, as in 'nm*', or FIRST:LAST.",
          pattern, places.length);
    }
    List<Curve> curves = new ArrayList<>();
    for (int from = 0, to; from < places.length; from = to) {
      int step = from + 1 < places.length ? places[from + 1] - places[from] : 1;
      to = from + 1;
      while (to < places.length && places[to] - places[to - 1] == step) {
        to++;
      }
      curves.add(new Curve(places[from], to - from, step));
    }
    return curves;
  }

  private static List<Curve> runs(Rows rows) {
    List<InputColumn> columns = rows.columns();
    List<Curve> curves = new ArrayList<>();
    if (columns.size() < SHORTEST) {
      return curves;
    }
    Matrix x = rows.select(Picks.thin(rows.size(), MOST_ROWS)).features();
    int[] starts = starts(columns);
    double sum = 0;
    for (int j = 1, first = 0; j <= columns.size(); j++) {
      double alike =
          j < columns.size() && isNumber(columns.get(j - 1)) && isNumber(columns.get(j))
              ? correlation(x, starts[j - 1], starts[j])
              : 0;
      if (alike > LEAST) {
        sum += alike;
        continue;
      }
      if (j - first >= SHORTEST && sum > USUAL * (j - first - 1)) {
        curves.add(new Curve(first, j - first, 1));
      }
      first = j;
      sum = 0;
    }
    return curves;
  }

  /** Each column's first feature, and then their number. */
  static int[] starts(List<InputColumn> columns) {
    int[] starts = new int[columns.size() + 1];
    Arrays.setAll(starts, j -> j == 0 ? 0 : starts[j - 1] + columns.get(j - 1).width());
    return starts;
  }

  int place(int point) {
    return first + point * step;
  }

  private static boolean isNumber(InputColumn column) {
    return column.features().get(0).role() == Feature.Role.NUMBER;
  }

  private static double correlation(Matrix x, int a, int b) {
    List<double[]> both =
        IntStream.of(a, b)
            .mapToObj(j -> IntStream.range(0, x.rows()).mapToDouble(i -> x.get(i, j)).toArray())
            .map(own -> Arrays.stream(own).map(Scaling.of(own)::encode).toArray())
            .toList();
    return IntStream.range(0, x.rows())
        .mapToDouble(i -> both.get(0)[i] * both.get(1)[i])
        .average()
        .orElse(0);
  }
}
