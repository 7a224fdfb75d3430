package dev.dkm.data;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.core.Dkm;
import dev.dkm.samples.Samples;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables as people have them. */
class TablesTest {
  private static final Dkm DKM = Dkm.create();
  private static final Options OPTIONS = Samples.QUICK.with(Option.TARGET, List.of("y"));
  private static final String CLEAN =
      "size,sort,day,y\n"
          + IntStream.range(0, 30)
              .mapToObj(
                  i ->
                      (1000 + 37 * i)
                          + "."
                          + i % 10
                          + ","
                          + List.of("caf\u00e9", "tea", "milk").get(i % 3)
                          + ",2024-03-"
                          + (10 + i % 19)
                          + ","
                          + (i + i % 3 * 5)
                          + ".25\n")
              .collect(Collectors.joining());

  @TempDir Path folder;
  private final Samples.Notes notes = new Samples.Notes();

  static Stream<Named<byte[]>> variants() throws IOException {
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(zipped)) {
      out.write(CLEAN.getBytes(StandardCharsets.UTF_8));
    }
    Map<String, byte[]> all =
        new TreeMap<>(
            Map.of(
                "gzip",
                zipped.toByteArray(),
                "Windows-1252",
                CLEAN.getBytes("windows-1252"),
                "UTF-16",
                CLEAN.getBytes(StandardCharsets.UTF_16),
                "UTF-16LE",
                ("\ufeff" + CLEAN).getBytes(StandardCharsets.UTF_16LE)));
    Map.of(
            "byte order mark",
            "\ufeff" + CLEAN,
            "CRLF",
            CLEAN.replace("\n", "\r\n"),
            "decimal commas",
            CLEAN.replace(',', ';').replace('.', ','),
            "fenced",
            "```csv\n" + CLEAN + "```\n",
            "year first",
            CLEAN.replace("2024-03-", "2024/03/"))
        .forEach((name, text) -> all.put(name, text.getBytes(StandardCharsets.UTF_8)));
    Map.of(
            "tabs",
            CLEAN.replace(',', '\t'),
            "spaces",
            CLEAN.replace(",", ", "),
            "title",
            "Drinks, March\n\n" + CLEAN,
            "padded title",
            "Drinks,,,\n,,,\n" + CLEAN,
            "blank rows",
            CLEAN.replace("5\n", "5\n\n") + ",,,\n,,,\n",
            "thousands",
            CLEAN.replaceAll("(?m)^(\\d)(\\d{3}\\.\\d)", "\"$1,$2\""),
            "day first",
            CLEAN.replaceAll("2024-03-(\\d\\d)", "$1/03/2024"))
        .forEach((name, text) -> all.put(name, text.getBytes(StandardCharsets.UTF_8)));
    return all.entrySet().stream().map(entry -> Named.of(entry.getKey(), entry.getValue()));
  }

  @ParameterizedTest
  @MethodSource("variants")
  void aVariantGivesTheCleanFilesResult(byte[] variant) throws IOException {
    Dataset clean = read(CLEAN);
    Dataset other = DKM.read(Files.write(folder.resolve("variant"), variant));
    List<List<Double>> expected = Samples.answers(DKM.fit(clean, OPTIONS), clean);
    Model model = DKM.fit(other, OPTIONS);
    assertThat(model.info().inputs()).containsExactly("size", "sort", "day");
    assertThat(Samples.answers(model, other)).isEqualTo(expected);
    assertThat(Samples.answers(model, clean)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "UTF-8,\u6771\u4eac",
    "UTF-8,\u00e9",
    "UTF-8,\u0627",
    "UTF-8,m\u00e1s",
    "windows-1252,\u00e9",
    "windows-1252,Gr\u00f6\u00dfe",
    "windows-1252,\u20ac5",
    "windows-1252,a\u00e7\u00e3o",
    "windows-1252,\u00c4\u00d6\u00dc"
  })
  void oneLateWordIsReadAsItWasWritten(String encoding, String word) throws IOException {
    Path file =
        Files.write(
            folder.resolve("t.csv"),
            ("a,b\n" + "1,tea\n".repeat(5000) + "2," + word).getBytes(encoding));
    assertThat(DKM.read(file).table().column("b").text(5000)).isEqualTo(word);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "PK\3\4 application/vnd.oasis.opendocument.spreadsheet|.ods",
        "ARROW1\0\0ab|Arrow",
        "[{\"a\": 1}]|JSON",
        "SQLite format 3|SQLite",
        "a\0,\0b|UTF-16"
      })
  void anotherFormatIsNamed(String start, String name) {
    Samples.assertRefused(() -> read(start), name, "save its table as");
  }

  @Test
  void ambiguitiesNameTheOptionThatSettlesThem() throws IOException {
    String thousands = "a;y\n1.234;1\n2.345;2\n";
    Samples.assertRefused(() -> read(thousands), "line 2", "1.234", "--decimal");
    assertThat(
            DKM.inspect(
                    read(thousands, Options.DEFAULTS.with(Option.DECIMAL, "comma")),
                    Options.DEFAULTS)
                .get("a"))
        .contains("mean 1790");
    String dates = "day,y\n01/02/2024,1.5\n03/02/2024,2.5\n";
    Samples.assertRefused(
        () -> DKM.fit(read(dates), OPTIONS), "line 2", "01/02/2024", "--date-order");
    assertThat(
            DKM.inspect(
                    read(dates, Options.DEFAULTS.with(Option.DATE_ORDER, "dmy")), Options.DEFAULTS)
                .get("day"))
        .contains("2024-02-02");
  }

  @Test
  void columnsAreMatchedByNameAndCategoriesKeepTheirCodes() throws IOException {
    Dataset clean = read(CLEAN);
    Model model = DKM.fit(clean, OPTIONS);
    Files.delete(folder.resolve("table.csv"));
    assertThat(Samples.answers(model, read("id,day,sort,size\n7,2024-03-11,tea,1037.1\n")))
        .containsExactly(Samples.answers(model, clean).get(1));
    Samples.assertRefused(
        () -> model.predict(read("day,size\n2024-03-11,1\n")), "no column 'sort'");
    Samples.assertRefused(() -> read("size,sort,size\n1,tea,2\n"), "Two columns are named 'size'");
    assertThat(
            model.predict(read("size,sort,day\n1500,cocoa,2024-03-11\n"), notes).estimate(0).mean())
        .isFinite();
    assertThat(notes.text()).contains("Warning: Column 'sort'", "'cocoa'");
  }

  @Test
  void gapsAreFilledAndRowsWithoutATargetDroppedAloud() throws IOException {
    Model model =
        DKM.fit(
            read(
                CLEAN
                    + ",tea,2024-03-10,1\n"
                    + "NA,tea,2024-03-10,2\n"
                    + "NaN,tea,2024-03-10,3\n"
                    + "?,tea,2024-03-10,4\n"
                    + "1,tea,2024-03-10,\n"
                    + "1,tea,2024-03-10,NA\n"),
            OPTIONS,
            notes);
    assertThat(notes.text()).contains("Filled 4 empty cells in column 'size'", "Left out 2 rows");
    assertThat(model.info().provenance()).containsEntry("rows", "34");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Infinity", "12..5", "n.d.", "1e999", "0x10", "5d"})
  void aBadCellIsAnErrorWithItsLineAndColumn(String cell) throws IOException {
    Samples.assertRefused(
        () -> DKM.fit(read(CLEAN.replace("1074.2", cell)), OPTIONS),
        "line 4",
        "column 'size'",
        cell);
    Samples.assertRefused(
        () -> DKM.fit(read(CLEAN.replace(",12.25", "," + cell)), OPTIONS),
        "line 4",
        "column 'y'",
        cell);
  }

  @Test
  void brokenRowsAreErrorsWithTheirLine() {
    Samples.assertRefused(
        () -> read(CLEAN.replace("1074.2,milk,", "1074.2,")), "line 4, column 4", "3 cells");
    Samples.assertRefused(
        () -> read(CLEAN.replace("1074.2,milk,", "1074.2,\"milk,")), "line 4", "quote");
    Samples.assertRefused(() -> read(""), "no complete row");
  }

  @Test
  void codesAreTextAndNamesAndIdsAreLeftOut() throws IOException {
    String text =
        "id,name,code,x,y\n"
            + IntStream.range(0, 40)
                .mapToObj(
                    i ->
                        i
                            + ",person "
                            + i
                            + ","
                            + (i % 8 == 0 ? "A" : i % 3)
                            + ","
                            + i % 7
                            + ","
                            + i / 4.0
                            + "\n")
                .collect(Collectors.joining());
    assertThat(DKM.fit(read(text), OPTIONS, notes).info().inputs()).containsExactly("code", "x");
    assertThat(notes.text())
        .contains(
            "'id' is left out",
            "'name' is left out",
            "'code' is read as 4 categories",
            "5 of its 40 filled cells are not numbers");
  }

  @Test
  void aTableWithoutAHeaderHasNumberedColumnsAndNewLabelsAreAnError() throws IOException {
    String rows =
        IntStream.range(0, 20)
            .mapToObj(
                i ->
                    3 * i
                        + ", "
                        + (i % 2 == 0 ? "Private" : "State")
                        + ", "
                        + (i < 10 ? "<=50K" : ">50K")
                        + "\n")
            .collect(Collectors.joining());
    Model model = DKM.fit(read(rows), Samples.QUICK.with(Option.TARGET, List.of("3")));
    assertThat(model.evaluate(read(rows)).rows()).isEqualTo(20);
    Dataset dotted = read(rows.replace("K\n", "K.\n"));
    Samples.assertRefused(
        () -> model.evaluate(dotted), "'<=50K.', '>50K.'", "knows '<=50K', '>50K'");
    assertThat(model.predict(dotted).label(19)).isEqualTo(">50K");
  }

  @Test
  void streamingGivesEveryRowOnceInOrder() throws IOException {
    Path file =
        Files.write(
            folder.resolve("long.csv"),
            Stream.concat(
                    Stream.of("a,b,c,d"), IntStream.range(0, 300_000).mapToObj(i -> i + ",1,2,3"))
                .toList());
    List<Table> parts = new ArrayList<>();
    DKM.stream(file, Options.DEFAULTS, notes, part -> parts.add((Table) part));
    assertThat(parts).hasSize(2);
    assertThat(parts.get(1).column("a").text(0)).isEqualTo(Integer.toString(parts.get(0).rows()));
    assertThat(parts.get(1).place(parts.get(1).rows() - 1)).endsWith("line 300001");
  }

  private Dataset read(String text) throws IOException {
    return read(text, Options.DEFAULTS);
  }

  private Dataset read(String text, Options options) throws IOException {
    return DKM.read(Files.writeString(folder.resolve("table.csv"), text), options, notes);
  }
}
