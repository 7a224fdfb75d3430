package dev.dkm.tables.rule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.api.Option;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RowRulesTest {
  private final Made made = new Made(1);

  @ParameterizedTest
  @CsvSource({"200,1000,1", "200,10,1", "200,10,3", "200,0.01,1", "30,1000,1", "3000,100,20"})
  void aMistypedTargetIsNamedAndLeftOut(int rows, double factor, int count) {
    Table clean = made.houses(rows);
    double[] y = Made.y(clean);
    int[] slips = IntStream.range(0, rows).filter(row -> y[row] > 300).limit(count).toArray();
    IntStream.of(slips).forEach(row -> y[row] *= factor);
    double[] kept = Made.y(new Slips().screen(made.asCase(clean.replacing(Column.of("y", y)))));
    assertThat(IntStream.range(0, rows).filter(row -> Double.isNaN(kept[row])).toArray())
        .isEqualTo(slips);
    assertThat(made.said.get(0))
        .contains("Row " + (slips[0] + 1), Column.of("", y[slips[0]]).text(0));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"gaussian", "log-normal", "pareto", "cauchy", "claims", "rare claims", "one hit"})
  void honestTailsAreKept(String kind) {
    for (int trial = 0; trial < 25; trial++) {
      Random random = made.random;
      int rows = List.of(30, 100, 600).get(trial % 3);
      Column x = made.uniform("x", rows, 0, 1);
      Table table =
          Table.of(
              x,
              Made.numbers(
                  "y",
                  rows,
                  row ->
                      switch (kind) {
                        case "gaussian" -> 50 + 20 * Made.at(x, row) + random.nextGaussian();
                        case "log-normal" ->
                            Math.exp(2 * Made.at(x, row) + 1.5 * random.nextGaussian());
                        case "pareto" -> Math.pow(random.nextDouble(), -1 / 1.2);
                        case "cauchy" -> random.nextGaussian() / random.nextGaussian();
                        case "claims" ->
                            random.nextDouble() < 0.02 ? 5000 * random.nextExponential() : 0;
                        case "rare claims" ->
                            rows > 100 && row % 50 == 0
                                ? 2000 * Math.exp(random.nextGaussian())
                                : 100 + 10 * random.nextGaussian();
                        default -> (row == 3 ? 1 : 0) + 0.01 * random.nextGaussian();
                      }));
      new Slips().screen(made.asCase(table));
    }
    assertThat(made.said).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 17, 40})
  void aTotalIsNoRowWhereverItStands(int place) {
    Table houses = made.houses(40);
    Table table =
        Table.of(
            houses.columns().stream()
                .map(
                    column ->
                        Made.numbers(
                            column.name(),
                            41,
                            row ->
                                row == place
                                    ? Arrays.stream(new ColumnText(houses, column.name()).numbers())
                                        .sum()
                                    : Made.at(column, row - (row > place ? 1 : 0))))
                .toList());
    assertThat(Made.y(new Totals().screen(made.asCase(table)))).isEqualTo(Made.y(houses));
  }

  @Test
  void subtotalsGoToo() {
    Table houses = made.houses(24);
    // Six rows and their sum, four times, and then the sum of all.
    Table table =
        Table.of(
            houses.columns().stream()
                .map(
                    column ->
                        Made.numbers(
                            column.name(),
                            29,
                            row ->
                                (row == 28
                                        ? IntStream.range(0, 24)
                                        : row % 7 == 6
                                            ? IntStream.range(row / 7 * 6, row / 7 * 6 + 6)
                                            : IntStream.of(row - row / 7))
                                    .mapToDouble(each -> Made.at(column, each))
                                    .sum()))
                .toList());
    assertThat(Made.y(new Totals().screen(made.asCase(table)))).isEqualTo(Made.y(houses));
  }

  @Test
  void chanceSumsAndDoublingSeriesAreData() {
    for (int trial = 0; trial < 200; trial++) {
      new Totals()
          .screen(
              made.asCase(
                  Table.of(
                      Made.numbers("x", 100, row -> made.random.nextInt(4)),
                      Made.numbers("y", 100, row -> (int) (2 * made.random.nextExponential())))));
    }
    new Totals()
        .screen(
            made.asCase(
                Table.of(
                    Made.numbers("x", 30, row -> Math.pow(2, row)),
                    Made.numbers("y", 30, row -> 3 * Math.pow(2, row)))));
    assertThat(made.said).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"-999,NaN", "99999,NaN", "-1,NaN", "<53,53", ">= 600,600", "499,499"})
  void marksAmongTargetsAreReadAsMeant(String mark, double meant) {
    Table houses = made.houses(100);
    Table table =
        houses.replacing(
            Made.text("y", 100, row -> row % 20 == 0 ? mark : houses.column("y").text(row)));
    assertThat(Made.y(new TargetMarks().screen(made.asCase(table))))
        .startsWith(meant, Made.y(houses)[1]);
  }

  @Test
  void aSlipDoesNotHideTheMarkOfAGap() {
    Table houses = made.houses(100);
    Table table =
        houses.replacing(
            Made.numbers(
                "y", 100, row -> row == 0 ? 1e6 : row < 4 ? -999 : Made.y(houses)[row] - 300));
    assertThat(Made.y(new TargetMarks().screen(made.asCase(table)))).startsWith(1e6, Double.NaN);
  }

  @ParameterizedTest
  @CsvSource({"0,1000,0:", "-1000,400,:400", "250,350,250:350", "-1000,1000,"})
  void anEndAtWhichValuesPileUpIsABound(double low, double high, String range) {
    Table houses = made.houses(200);
    Table table =
        houses.replacing(
            Made.numbers(
                "y",
                200,
                row -> Math.max(low, Math.min(high, Made.y(houses)[row] - (low == 0 ? 300 : 0)))));
    assertThat(new PileUps().settle(made.asCase(table)).get(Option.TARGET_RANGE))
        .isEqualTo(Optional.ofNullable(range).map(List::of));
  }
}
