package dev.dkm.data;

import static dev.dkm.samples.Samples.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import dev.dkm.core.Dkm;
import dev.dkm.samples.Samples;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UntidyTablesTest {
  private static final Dkm DKM = Dkm.create();
  private static final Options QUICK =
      Samples.QUICK.with(Options.target("y")).with(Option.STEPS, 3);

  private final Samples.Notes notes = new Samples.Notes();

  @TempDir Path folder;

  private Table read(String text, Options options) throws IOException {
    return (Table) DKM.read(Files.writeString(folder.resolve("t.csv"), text), options, notes);
  }

  private Table read(String text) throws IOException {
    return read(text, Options.DEFAULTS);
  }

  private static String rows(int count, IntFunction<String> row) {
    return IntStream.range(0, count).mapToObj(row).collect(Collectors.joining("\n", "\n", "\n"));
  }

  private Model fit(String text, Options more) throws IOException {
    return DKM.fit(read(text, more), QUICK.with(more), notes);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a,y\nm/s,kPa",
        "TOA5,1234\na,y\nm/s,kPa\nAvg,Smp",
        "Logger 7\na,y\n[m],%",
        "a,y\n-,-"
      })
  void furtherHeaderLinesAreSkipped(String header) throws IOException {
    Table table = read(header + rows(9, i -> i + ".5," + i));
    assertThat(table.rows()).isEqualTo(9);
    assertThat(table.column("a").text(0)).isEqualTo("0.5");
    assertThat(notes.text()).contains("more lines of the header");
  }

  @Test
  void alignedColumnsAndNumberedHeadersAreRead() throws IOException {
    assertThat(read("   a     y" + rows(9, i -> "  " + i + ".5   " + i)).column("y").text(8))
        .isEqualTo("8");
    assertThat(read("town" + rows(9, i -> "Route " + i)).columns()).hasSize(1);
    assertThat(read(",0,1" + rows(9, i -> i + ",3,4")).rows()).isEqualTo(9);
    assertThat(read("0,1" + rows(9, i -> i + ".5,4")).rows()).isEqualTo(9);
    assertThat(read("0,1" + rows(9, i -> i + ",4")).rows()).isEqualTo(10);
  }

  @Test
  void aLoneQuoteSwallowsNoRows() throws IOException {
    String ditto = "a\tnote\ty" + rows(9, i -> i + (i % 3 == 0 ? "\tdry\t" : "\t\"\t") + i);
    assertRefused(() -> read(ditto), "line 3", "--no-quotes");
    assertThat(read(ditto, Options.DEFAULTS.with(Option.QUOTES, false)).rows()).isEqualTo(9);
    assertThat(read("a,note" + rows(3, i -> i + ",\"one,\ntwo\"")).rows()).isEqualTo(3);
  }

  @Test
  void aCellKeepsItsCommasLinesAndSpaces() throws IOException {
    Table table = read("note,y\n fine ,1\n\"good, cheap\nfast\",2\n");
    assertThat(List.of(table.column("note").text(0), table.column("note").text(1)))
        .containsExactly(" fine ", "good, cheap\nfast");
    assertThat(
            read("note,y\n\"size 3,5\nfast\",2\n", Options.DEFAULTS.with(Option.QUOTES, true))
                .rows())
        .isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({
    "uu-MM-dd,9,",
    "uu/MM/dd,31,",
    "dd/MM/uu,9,",
    "dd.MM.uu,31,",
    "MM/dd/uu,9,",
    "MM.dd.uuuu,9,",
    "MM.dd.uuuu,1,mdy",
    "uu-MM-dd,1,ymd"
  })
  void theDatesOrAnOptionShowWhereTheYearAndMonthAre(String pattern, int step, String order)
      throws IOException {
    IntFunction<LocalDate> day = i -> LocalDate.of(2024, 1, 1).plusDays((long) step * i);
    Model model =
        fit(
            "day,y"
                + rows(
                    12,
                    i -> day.apply(i).format(DateTimeFormatter.ofPattern(pattern)) + "," + i / 2.0),
            order == null ? Options.DEFAULTS : Options.DEFAULTS.with(Option.DATE_ORDER, order));
    assertThat(
            Samples.answers(
                    model,
                    Table.of(
                        Column.of(
                            "day",
                            day.apply(3).toString(),
                            day.apply(3).format(DateTimeFormatter.ofPattern(pattern)))))
                .stream()
                .distinct())
        .hasSize(1);
    assertThat(model.predict(Table.of(Column.of("day", day.apply(3).toString()))).flags(0))
        .isEmpty();
  }

  @Test
  void shuffledDatesThatCouldBeginWithTheYearAreAQuestion() {
    assertRefused(
        () ->
            fit(
                "day,y"
                    + rows(20, i -> "24-0" + (1 + i * 5 % 9) + "-" + (10 + i * 7 % 19) + "," + i),
                Options.DEFAULTS),
        "--date-order ymd");
  }

  @Test
  void oneDecimalMarkHoldsThroughout() throws IOException {
    assertThat(read("a;b" + rows(1500, i -> "2;3") + "1,25;3").spelling().get(Option.DECIMAL))
        .contains("comma");
    assertRefused(() -> read("a;b" + rows(1500, i -> "2;3") + "1,250;3"), "line 1502", "--decimal");
    assertThat(
            read("a,tags" + rows(9, i -> "1." + (100 + i) + ",\"1,2\""))
                .spelling()
                .get(Option.DECIMAL))
        .contains("point");
    Model model = fit("a;y" + rows(12, i -> i + ",5;" + i), Options.DEFAULTS);
    assertThat(Samples.answers(model, read("a;b\n1,250;1", model.info().reading())))
        .isEqualTo(Samples.answers(model, Table.of(Column.of("a", 1.25))));
  }

  @Test
  void aRowOfGapsKeepsItsPlace() throws IOException {
    assertThat(read("a,b\n1,1\n,\n\n0,0\n,\n").rows()).isEqualTo(3);
    assertThat(read("a\n1\n\n0\n\n").rows()).isEqualTo(3);
    assertThat(read("a,b" + rows(99, i -> "1,2"), Options.DEFAULTS.with(Option.LIMIT, 5)).rows())
        .isEqualTo(5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"-", "***", ".", "#DIV/0!"})
  void aMarkAmongNumbersIsAGap(String mark) throws IOException {
    Table gap = Table.of(Column.of("a", Double.NaN));
    assertThat(
            Samples.answers(
                fit("a,y" + rows(30, i -> (i % 5 == 1 ? mark : i) + "," + i * i), Options.DEFAULTS),
                gap))
        .isEqualTo(
            Samples.answers(
                fit("a,y" + rows(30, i -> (i % 5 == 1 ? "" : i) + "," + i * i), Options.DEFAULTS),
                gap));
    assertThat(notes.text()).contains("Filled 6 empty cells", "line 3");
  }

  @Test
  void aSentinelIsNamedAndTheModelRemembersIt() throws IOException {
    String text = "a,y" + rows(30, i -> (i % 5 == 1 ? -999 : i) + "," + i * i);
    fit(text, Options.DEFAULTS);
    assertThat(notes.text()).contains("read as a gap", "--not-missing -999");
    Model model = DKM.load(new ByteArrayInputStream(Samples.bytes(fit(text, Options.DEFAULTS))));
    assertThat(model.predict(read("a,b\n-999.0,1")).flags(0)).containsExactly("gap:a");
    assertThat(model.predict(new double[] {-999}).flags(0)).containsExactly("gap:a");
  }

  @Test
  void labelsAreMatchedWithAWord() throws IOException {
    String text =
        "size,y"
            + rows(
                30,
                i ->
                    List.of("\"1,000\"", "1", "big").get(i % 3)
                        + ","
                        + List.of("NA", "no", "Yes", "YES", "no").get(i % 5));
    assertThat(fit(text, Options.DEFAULTS).info().classes()).containsExactly("Yes", "no");
    assertThat(notes.text()).contains("'Yes', 'YES' are one class", "Left out 6 rows", "line 2");
    Model model = fit(text, Options.of(Map.of("notMissing", "NA")));
    assertThat(model.info().classes()).contains("NA");
    assertThat(Samples.answers(model, Table.of(Column.of("size", "1,000", "1", "big"))))
        .doesNotHaveDuplicates();
    assertThat(Samples.answers(model, Table.of(Column.of("size", " BIG"))))
        .isEqualTo(Samples.answers(model, Table.of(Column.of("size", "big"))));
    fit("a,y" + rows(30, i -> i + "," + (1 + i % 3)), Options.DEFAULTS);
    assertThat(notes.text()).contains("3 whole values", "--task changes it");
  }

  @Test
  void datesAreReadAsSpreadsheetsWriteThem() throws IOException {
    Model model = fit("day,y" + rows(30, i -> 1950 + i + "-12-25," + i), Options.DEFAULTS);
    assertThat(
            Samples.answers(
                    model,
                    Table.of(
                        Column.of(
                            "day",
                            "1955-12-25",
                            "25/12/55",
                            "25-Dec-55",
                            "1955-12-25 00:00:00 UTC",
                            "December 25, 1955 12:00 AM")))
                .stream()
                .distinct())
        .hasSize(1);
    assertRefused(() -> model.predict(Table.of(Column.of("day", "12/1/1955"))), "--date-order");
  }

  @Test
  void aFolderThatHoldsATableNamesIt() throws IOException {
    Files.writeString(folder.resolve("test.csv"), "a\n1");
    Files.writeString(folder.resolve("train.csv"), "a\n1");
    assertRefused(() -> DKM.read(folder), "train.csv");
  }

  @Test
  void otherSpellingsOfNamesAndNumbersAreRead() throws IOException {
    Model model = fit("depth,Y" + rows(12, i -> i + "," + i * i), Options.DEFAULTS);
    assertThat(model.info().inputs()).containsExactly("depth");
    assertThat(Samples.answers(model, Table.of(Column.of("DEPTH", "2.5-", "\uff12\uff0e\uff15"))))
        .isEqualTo(Samples.answers(model, Table.of(Column.of("depth", -2.5, 2.5))));
  }

  @Test
  void filesThatWereJoinedAreOneTable() throws IOException {
    for (int count : new int[] {3, 70}) {
      String file = "a,y" + rows(count, i -> i + ".5," + i);
      Table table = read(file.strip() + "\n" + file);
      assertThat(new ColumnText(table, "y").numbers()).hasSize(2 * count).contains(count - 1);
    }
    assertThat(notes.text()).contains("repeat the header (first: line 5)");
  }
}
