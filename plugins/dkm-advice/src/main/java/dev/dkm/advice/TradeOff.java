package dev.dkm.advice;

import dev.dkm.api.Model;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * How measured rows stand to some goals and limits.
 *
 * @param goals each target that has one, and what is sought of it: {@code max}, {@code min} or a
 *     number
 * @param measured the rows that have a value for each
 */
public record TradeOff(Map<String, String> goals, List<Row> measured) {

  /**
   * One measured row.
   *
   * @param index its place in the data
   * @param values in the order of the goals
   * @param allowed whether it keeps the limits
   * @param best whether it does, and no other that does beats it in every goal
   */
  public record Row(int index, List<Double> values, boolean allowed, boolean best) {}

  /** Reads {@link AdvicePlugin#GOALS} and {@link AdvicePlugin#SUBJECT_TO}. */
  public static TradeOff of(Model model, Dataset data, Options options) {
    Wishes wishes = Wishes.of(model.info(), options);
    List<String> names = model.info().targets();
    Predictions predictions = model.predict(data);
    List<double[]> targets =
        IntStream.range(0, data.rows())
            .mapToObj(
                row ->
                    IntStream.range(0, names.size())
                        .mapToDouble(target -> predictions.actual(row, target).orElse(Double.NaN))
                        .toArray())
            .toList();
    int[] rows =
        IntStream.range(0, data.rows())
            .filter(
                row -> Arrays.stream(wishes.scores(targets.get(row))).allMatch(Double::isFinite))
            .toArray();
    IntPredicate allowed =
        wishes.onInputs().stream()
            .map(limit -> limit.rows(data.table()))
            .reduce(row -> wishes.allows(targets.get(row)), IntPredicate::and);
    List<double[]> best =
        Front.best(
            IntStream.of(rows)
                .filter(allowed)
                .mapToObj(row -> wishes.scores(targets.get(row)))
                .toList());
    Map<String, String> goals = new LinkedHashMap<>();
    wishes
        .goals()
        .forEach(
            goal ->
                goals.put(
                    names.get(goal.target()),
                    goal.direction() == 0
                        ? Column.of("", goal.value()).text(0)
                        : goal.direction() > 0 ? "max" : "min"));
    return new TradeOff(
        Collections.unmodifiableMap(goals),
        IntStream.of(rows)
            .mapToObj(
                row ->
                    new Row(
                        row,
                        wishes.goals().stream()
                            .map(goal -> targets.get(row)[goal.target()])
                            .toList(),
                        allowed.test(row),
                        allowed.test(row)
                            && best.stream()
                                .anyMatch(
                                    point ->
                                        Arrays.equals(point, wishes.scores(targets.get(row))))))
            .toList());
  }
}
