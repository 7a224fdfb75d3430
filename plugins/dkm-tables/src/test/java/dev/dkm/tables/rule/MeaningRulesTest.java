package dev.dkm.tables.rule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dkm.api.Option;
import dev.dkm.api.Task;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MeaningRulesTest {
  private final Made made = new Made(2);

  @ParameterizedTest
  @CsvSource({"0,5,0.1", "1,5,0.7", "1,3,0.5", "0,3,2", "3,7,1.5", "0,4,100"})
  void gradesAreNumbersWhereverTheyStart(int first, int count, double noise) {
    Column a = made.uniform("a", 300, 0, count);
    Table table =
        Table.of(
            a,
            made.uniform("b", 300, 0, 1),
            Made.numbers(
                "y",
                300,
                row ->
                    first
                        + Math.max(
                            0,
                            Math.min(
                                count - 1,
                                Math.floor(
                                    Made.at(a, row) + noise * made.random.nextGaussian())))));
    assertThat(new WholeTargets().settle(made.asCase(table)).get(Option.TASK))
        .contains(Task.REGRESSION);
  }

  @ParameterizedTest
  @CsvSource({"0,3,1", "1,3,2", "1,5,1", "10,7,1", "1,4,0.2"})
  void codesInNoOrderAreClassesWhereverTheyStart(int first, int count, double noise) {
    IntToDoubleFunction angle = row -> 2 * Math.PI * (row % count) / count;
    Table table =
        Table.of(
            Made.numbers(
                "a",
                300,
                row -> 3 * Math.cos(angle.applyAsDouble(row)) + noise * made.random.nextGaussian()),
            Made.numbers(
                "b",
                300,
                row -> 3 * Math.sin(angle.applyAsDouble(row)) + noise * made.random.nextGaussian()),
            Made.numbers("y", 300, row -> first + row * (count == 4 ? 1 : 2) % count));
    assertThat(new WholeTargets().settle(made.asCase(table)).get(Option.TASK))
        .contains(Task.CLASSIFICATION);
  }

  @ParameterizedTest
  @CsvSource({
    "EU APAC NA,true",
    "Fe K Na,true",
    "yes no NA,false",
    "YES NO NA,false",
    "setosa virginica NA,false",
    "low  null,false"
  })
  void aWordForAGapMayBeAClass(String labels, boolean isClass) {
    Table table =
        Table.of(
            made.uniform("a", 90, 0, 1), Made.text("y", 90, row -> labels.split(" ", -1)[row % 3]));
    assertThat(new Labels().settle(made.asCase(table)).hasAny(Option.NOT_MISSING))
        .isEqualTo(isClass);
  }

  @Test
  void gapsWhoseRowsAreAlikeAreAQuestion() {
    Table table =
        Table.of(
            Made.numbers("a", 150, row -> row % 3 + made.random.nextDouble()),
            Made.text("y", 150, row -> List.of("Europe", "Asia", "NA").get(row % 3)));
    assertThatThrownBy(() -> new Labels().settle(made.asCase(table)))
        .hasMessageContainingAll("--not-missing NA", "--missing NA");
  }

  @ParameterizedTest
  @CsvSource({"yes Yes YES no,false,2", "y Y n N,false,2", "AA Aa aa bb,true,4"})
  void spellingsOfOneWordAreOneClass(String labels, boolean distinct, int classes) {
    Table table =
        Table.of(
            Made.numbers("a", 200, row -> (distinct ? row % 4 : 0) + made.random.nextDouble()),
            Made.text("y", 200, row -> labels.split(" ")[row % 4]));
    assertThat(new ColumnText(new Labels().screen(made.asCase(table)), "y").labels().distinct())
        .hasSize(classes);
  }

  @ParameterizedTest
  @CsvSource({"patient_id,false,true", "who,false,true", "year,true,false"})
  void aRepeatedIdGroupsTheRows(String name, boolean smooth, boolean groups) {
    Column facts = made.uniform("", 40, 50, 100);
    Table table =
        Table.of(
            Made.numbers(name, 200, row -> 1981 + row / 5),
            Made.numbers(
                "size", 200, row -> Made.at(facts, row / 5) + (smooth ? 10 * (row / 5) : 0)),
            made.uniform("dose", 200, 0, 1),
            made.uniform("y", 200, 0, 1));
    assertThat(new Groups().settle(made.asCase(table)).get(Option.GROUP))
        .isEqualTo(Optional.of(name).filter(own -> groups));
  }

  @ParameterizedTest
  @CsvSource({
    "area,%05d,false,true",
    "zip,%d,true,true",
    "area,9%04d,false,true",
    "income,9%04d,true,false",
    "area,%d.5,false,false"
  })
  void codesOfDigitsAreCategories(String name, String format, boolean smooth, boolean isCode) {
    int[] codes = made.random.ints(40, 0, 9999).toArray();
    Column levels = made.uniform("", 40, 0, 10);
    Table table =
        Table.of(
            Made.text(name, 240, row -> String.format(Locale.ROOT, format, codes[row % 40])),
            Made.numbers(
                "y",
                240,
                row ->
                    (smooth ? codes[row % 40] / 1000.0 : Made.at(levels, row % 40))
                        + made.random.nextDouble()));
    assertThat(new Codes().settle(made.asCase(table)).hasAny(Option.CATEGORICAL)).isEqualTo(isCode);
  }
}
