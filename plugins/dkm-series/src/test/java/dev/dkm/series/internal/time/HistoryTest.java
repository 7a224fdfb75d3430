package dev.dkm.series.internal.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2019-10;2019-11;2019-12 | 2020-01;2020-02
          20240227;20240228;20240229 | 20240301;20240302
          2019Q2;2019Q3;2019Q4 | 2020Q1;2020Q2
          Oct-99;Nov-99;Dec-99 | Jan-00;Feb-00
          2020-W51;2020-W52;2020-W53 | 2021-W01;2021-W02
          2023-10-31;2023-11-30;2023-12-31 | 2024-01-31;2024-02-29
          2023-10-30;2023-11-30;2023-12-30;2024-01-30;2024-02-29 | 2024-03-30;2024-04-30
          01/09/2019;01/10/2019;01/11/2019;01/12/2019;01/01/2020;01/02/2020 | 01/03/2020;01/04/2020
          09/01/2019;10/01/2019;11/01/2019;12/01/2019;01/01/2020;02/01/2020 | 03/01/2020;04/01/2020
          2017;2018;2019 | 2020;2021
          0.1;0.2;0.3 | 0.4;0.5
          2024-01-01;2024-01-02;2024-01-03;2024-01-04;2024-01-05;2024-01-08;2024-01-09;2024-01-10;2024-01-11;2024-01-12 | 2024-01-15;2024-01-16
          2023-10-29T01:00+02:00;2023-10-29T03:00+01:00;2024-03-30T23:00+01:00;2024-03-31T00:00+01:00;2024-03-31T01:00+01:00 | 2024-03-31T03:00+02:00;2024-03-31T04:00+02:00
          """)
  void theNextTimesFollowTheCalendarAndAreSpelledAsTheOthers(String known, String next) {
    History history =
        History.of(Table.of(Column.of("t", known.split(";", -1))), "t", List.of(), List.of());
    Column column =
        history
            .time()
            .column(history.grid().next(history.courses().get(0).times(), 2, history.time()));
    assertThat(column.text(0) + ";" + column.text(1)).isEqualTo(next);
  }

  @Test
  void timesInUtcAreReadByTheClockOfTraining() {
    TimeColumn column = TimeColumn.of(cells("2024-01-01T08:00+05:30", "2024-01-01T09:00+05:30"));
    assertThat(column.read(cells("2024-01-01T03:30Z"))).containsExactly(column.last());
  }

  @Test
  void onlyTheHourThatTheClocksRepeatMayComeTwice() {
    TimeColumn column = TimeColumn.of(cells("2023-10-29 02:00", "2023-10-30 02:00"));
    assertThat(twice(column, column.first()).courses().get(0).times()).hasSize(2);
    assertThatThrownBy(() -> twice(column, column.last()))
        .hasMessageContainingAll("line 1", "2023-10-30 02:00 twice (first: line 0)");
  }

  private static History twice(TimeColumn column, double time) {
    return new History(column, List.of(), List.of())
        .adding(
            IntStream.of(0, 1)
                .mapToObj(
                    row ->
                        new History.Entry(List.of(), time, new double[] {row}, new double[0], row)),
            row -> "line " + row);
  }

  private static ColumnText cells(String... cells) {
    return new ColumnText(Table.of(Column.of("t", cells)), "t");
  }
}
