package dev.dkm.cli;

import dev.dkm.advice.AdvicePlugin;
import dev.dkm.advice.TradeOff;
import dev.dkm.api.Model;
import dev.dkm.api.Options;
import dev.dkm.api.Suggestions;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** For the report: the measured trade-off between some goals, with the suggestions on it. */
record TradeOffPlot(Model model, Dataset data, Options options, Suggestions next) {
  private static final int MOST_POINTS = 2000;
  private static final int MOST_LISTED = 20;

  Map<String, Object> all() {
    TradeOff tradeOff = TradeOff.of(model, data, options);
    List<TradeOff.Row> rows = tradeOff.measured();
    int[] targets =
        tradeOff.goals().keySet().stream().mapToInt(model.info().targets()::indexOf).toArray();
    int stride = 1 + rows.size() / MOST_POINTS;
    Table table = data.table();
    return Map.of(
        "goals",
            tradeOff.goals().entrySet().stream()
                .map(goal -> List.of(goal.getKey(), goal.getValue()))
                .toList(),
        "limits", options.get(AdvicePlugin.SUBJECT_TO).orElse(List.of()),
        "measured",
            IntStream.range(0, rows.size())
                .filter(i -> i % stride == 0 || rows.get(i).best())
                .mapToObj(rows::get)
                .toList(),
        "suggested",
            IntStream.range(0, next.rows().rows())
                .mapToObj(
                    row ->
                        IntStream.of(targets)
                            .mapToObj(target -> next.predictions().estimate(row, target))
                            .map(own -> List.of(own.mean(), own.quantile(0.05), own.quantile(0.95)))
                            .toList())
                .toList(),
        "best",
            cells(
                shown(
                    table.select(
                        rows.stream()
                            .filter(TradeOff.Row::best)
                            .sorted(Comparator.comparing(row -> row.values().get(0)))
                            .mapToInt(TradeOff.Row::index)
                            .toArray())),
                List.of()),
        "next", cells(shown(next.rows().table()), Suggest.columns(model.info(), next, options)));
  }

  private List<Column> shown(Table table) {
    List<String> wanted =
        Stream.concat(model.info().inputs().stream(), model.info().targets().stream()).toList();
    return table.columns().stream().filter(column -> wanted.contains(column.name())).toList();
  }

  /** A header, and the first rows. Only the added columns are rounded. */
  private static List<List<String>> cells(List<Column> own, List<Column> added) {
    // A header can wrap at a space.
    List<Column> all =
        Stream.concat(
                own.stream(),
                added.stream()
                    .map(
                        column ->
                            column.named(column.name().replaceFirst("_(prediction|sd)$", " $1"))))
            .toList();
    return Stream.concat(
            Stream.of(all.stream().map(Column::name).toList()),
            IntStream.range(0, Math.min(MOST_LISTED, all.get(0).size()))
                .mapToObj(
                    row ->
                        Stream.concat(
                                own.stream().map(column -> column.text(row)),
                                added.stream()
                                    .map(
                                        column ->
                                            Summary.number(
                                                column.numbers().orElseThrow().applyAsDouble(row))))
                            .toList()))
        .toList();
  }
}
