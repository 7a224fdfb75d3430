package dev.dkm.cli;

import dev.dkm.api.Estimate;
import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.ModelInfo;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.Scores;
import dev.dkm.api.Task;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Picks;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The numbers behind a report, cut down so that the page stays small. */
final class ReportData {
  private static final int POINTS = 300;
  private static final int MOST_TARGETS = 6;
  private static final int MOST_CLASSES = 40;
  private static final int BINS = 15;

  private final Model model;
  private final ModelInfo info;
  private final Dataset data;
  private final Options options;
  private final Scores scores;
  private final boolean trainedOn;
  final Predictions predictions;

  /** The labelled rows, in order of their target. */
  private final List<Integer> rows;

  ReportData(Model model, Dataset data, boolean trainedOn, Options options, Listener listener) {
    if (options.hasAny(Option.COSTS) && model.info().classes().size() != 2) {
      throw new InputException("--costs needs a model of two classes; drop it.");
    }
    this.options = options;
    this.model = model;
    this.info = model.info();
    this.data = data;
    this.trainedOn = trainedOn;
    this.scores = model.evaluate(data, options, listener);
    this.predictions = model.predict(data, options, Listener.SILENT);
    this.rows =
        IntStream.range(0, data.rows())
            .filter(row -> !Double.isNaN(target(row)))
            .boxed()
            .sorted(Comparator.comparingDouble(this::target))
            .toList();
  }

  Map<String, Object> all(String title) {
    Map<String, Object> all = new LinkedHashMap<>(Map.of("title", title));
    Verdict verdict = new Verdict(info, scores, predictions, rows);
    all.put("verdict", verdict.sentences(trainedOn));
    all.put("summary", Summary.scores(info));
    if (info.classes().size() == 2) {
      Thresholds thresholds = new Thresholds(info.classes(), predictions, rows);
      all.put("thresholds", thresholds.all(info.targets().get(0), options.get(Option.THRESHOLD)));
      options
          .get(Option.COSTS)
          .ifPresent(costs -> all.put("advice", thresholds.suggestion(costs, !trainedOn)));
    }
    if (Summary.isOfSeries(info)) {
      int[] plain =
          rows.stream()
              .filter(
                  row ->
                      predictions.flags(row).stream().noneMatch(flag -> flag.startsWith("unseen")))
              .mapToInt(row -> row)
              .toArray();
      all.put(
          "forecast",
          new ForecastPlots(info, model.forecast(data.select(plain), Options.DEFAULTS), 0.9)
              .all(ForecastPlots.IN_REPORT));
    }
    if (data instanceof Table table) {
      all.put(
          "driven",
          info.task() == Task.REGRESSION
              ? info.targets().get(0)
              : "the chance that "
                  + info.targets().get(0)
                  + " = "
                  + info.classes().get(info.classes().size() - 1));
      Map<String, Map<String, Double>> pieces =
          model.explainPieces(table.select(evenly(2000).toArray()));
      all.put(
          "drivers",
          new Drivers(model, table, table.select(evenly(32).toArray())).all(pieces.keySet()));
      all.put(
          "pieces",
          pieces.entrySet().stream()
              .map(
                  column ->
                      Map.of(
                          "name",
                          column.getKey(),
                          "rows",
                          Stream.concat(
                                  Stream.of(List.of("Word or fragment", "Effect")),
                                  column.getValue().entrySet().stream()
                                      .map(
                                          piece ->
                                              List.of(
                                                  piece.getKey(),
                                                  Summary.number(piece.getValue()))))
                              .toList()))
              .toList());
      all.put("worst", verdict.worst(table));
    }
    all.put(
        "scores",
        scores.metrics().entrySet().stream()
            .map(score -> List.of(score.getKey(), Summary.number(score.getValue())))
            .toList());
    all.put("facts", Summary.facts(info));
    all.put(
        "losses",
        IntStream.range(0, Math.min(10, info.members())).mapToObj(info::lossHistory).toList());
    all.put(
        "relevance",
        info.relevance().entrySet().stream()
            .limit(20)
            .map(entry -> List.of(entry.getKey(), entry.getValue()))
            .toList());
    int[] shown = evenly(info.imageShape().isPresent() ? 60 : 100).toArray();
    all.put(
        "grams",
        GramViews.of(
            model, data.select(shown), IntStream.of(shown).mapToDouble(this::target).toArray()));
    if (info.task() == Task.REGRESSION) {
      all.put(
          "regression",
          IntStream.range(0, Math.min(MOST_TARGETS, info.targets().size()))
              .mapToObj(this::regression)
              .toList());
    } else {
      all.put("classification", classification());
    }

    return all;
  }

  private double target(int row) {
    return info.task() == Task.REGRESSION
        ? predictions.actual(row, 0).orElse(Double.NaN)
        : predictions
            .actualLabel(row)
            .map(label -> (double) info.classes().indexOf(label))
            .orElse(Double.NaN);
  }

  private IntStream evenly(int most) {
    return Picks.thin(rows, most).stream().mapToInt(row -> row);
  }

  private Map<String, Object> regression(int target) {
    IntPredicate known = row -> predictions.actual(row, target).isPresent();
    double[] ranks =
        evenly(5000)
            .filter(known)
            .mapToDouble(
                row ->
                    predictions
                        .estimate(row, target)
                        .cdf(predictions.actual(row, target).orElseThrow()))
            .toArray();
    return Map.of(
        "name",
        info.targets().get(target),
        "points",
        evenly(POINTS)
            .filter(known)
            .mapToObj(
                row -> {
                  Estimate estimate = predictions.estimate(row, target);
                  return List.of(
                      predictions.actual(row, target).orElseThrow(),
                      estimate.mean(),
                      estimate.quantile(0.05),
                      estimate.quantile(0.95));
                })
            .toList(),
        "coverage",
        IntStream.rangeClosed(0, 20)
            .mapToObj(
                i ->
                    List.of(
                        i / 20.0,
                        DoubleStream.of(ranks)
                            .map(rank -> Math.abs(rank - 0.5) <= i / 40.0 ? 1 : 0)
                            .average()
                            .orElse(0)))
            .toList());
  }

  private Map<String, Object> classification() {
    int count = Math.min(MOST_CLASSES, info.classes().size());
    int[][] confusion = new int[count][count];
    double[][] bins = new double[BINS][3];
    for (int row : rows) {
      int chosen = info.classes().indexOf(predictions.label(row));
      double confidence = predictions.probabilities(row)[chosen];
      confusion[Math.min(count - 1, (int) target(row))][Math.min(count - 1, chosen)]++;
      double[] bin = bins[Math.min(BINS - 1, (int) (confidence * BINS))];
      bin[0] += confidence;
      bin[1] += chosen == target(row) ? 1 : 0;
      bin[2]++;
    }
    List<String> names =
        IntStream.range(0, count)
            .mapToObj(
                c ->
                    c == count - 1 && count < info.classes().size()
                        ? "all others"
                        : info.classes().get(c))
            .toList();
    return Map.of(
        "classes",
        names,
        "confusion",
        confusion,
        "reliability",
        Stream.of(bins)
            .filter(bin -> bin[2] > 0)
            .map(bin -> List.of(bin[0] / bin[2], bin[1] / bin[2], bin[2]))
            .toList());
  }
}
