package dev.dkm.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.Dkm;
import dev.dkm.samples.Samples;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class FormatsTest {
  private static final Dkm DKM = Sample.DKM;
  private static final Options QUICK = Sample.QUICK;

  @TempDir Path folder;

  static Stream<File> same() {
    return Stream.of(Sample.FOLDER.resolve("same").toFile().listFiles()).sorted();
  }

  private Path text(String name, String... lines) throws IOException {
    return Files.write(folder.resolve(name), List.of(lines));
  }

  private Path arff() throws IOException {
    Table rows = Sample.read("rows.csv");
    return text(
        "t.arff",
        "% A comment",
        "@RELATION t",
        "@attribute x REAL",
        "@attribute 'day' date \"dd.MM.yyyy\"",
        "@attribute y numeric",
        "@attribute kind {'a, b', 'it\\'s'}",
        "@data",
        IntStream.range(0, rows.rows())
            .mapToObj(
                row ->
                    String.format(
                        Locale.ROOT,
                        "%s, %td.%<tm.%<tY, %s,'%s'",
                        row == 1 ? "?" : rows.column("x").text(row),
                        LocalDate.parse(rows.column("day").text(row)),
                        rows.column("y").text(row),
                        rows.column("kind").text(row).replace("'", "\\'")))
            .collect(Collectors.joining("\n")));
  }

  @Test
  void aModelReadsFastaIntoItsOwnColumn() throws IOException {
    Random random = new Random(0);
    String[] dna =
        Stream.generate(
                () ->
                    random
                        .ints(12, 0, 4)
                        .mapToObj(base -> "ACGT".substring(base, base + 1))
                        .collect(Collectors.joining()))
            .limit(30)
            .toArray(String[]::new);
    Table rows = Table.of(Column.of("dna", dna), Column.of("y", random.doubles(30).toArray()));
    Model model = DKM.fit(rows, QUICK.with(Option.TARGET, List.of("y")));
    Table read =
        DKM.read(
                text(
                    "reads",
                    "; a comment",
                    ">one the first, of two\r",
                    dna[0].substring(0, 9),
                    dna[0].substring(9),
                    "",
                    ">2",
                    dna[1].toLowerCase(Locale.ROOT).replace('t', 'u')),
                model.info().reading(),
                Listener.SILENT)
            .table();
    assertThat(read.column("id").text(1) + "/" + read.column("description").text(0))
        .isEqualTo("2/the first, of two");
    assertThat(Samples.answers(model, read)).isEqualTo(Samples.answers(model, rows.select(0, 1)));
    Samples.assertRefused(
        () ->
            model.predict(
                DKM.read(
                    text("bad.fa", ">a", "ACGT", ">b", "AC7T"),
                    model.info().reading(),
                    Listener.SILENT)),
        "line 3",
        "'7'");
    Samples.assertRefused(() -> DKM.read(text("bare.fasta", "ACGT")), "line 1", "no name");
  }

  private static void assertGivesWhatCsvGives(Path path) {
    Table csv = Sample.read("rows.csv");
    Dataset data = DKM.read(path);
    assertThat(Samples.answers(DKM.fit(data, QUICK), data))
        .isEqualTo(Samples.answers(DKM.fit(csv, QUICK), csv));
  }

  @ParameterizedTest
  @MethodSource("same")
  void whateverWroteATableItGivesThePredictionsOfCsv(File file) {
    assertGivesWhatCsvGives(file.toPath());
  }

  @Test
  void arffDoesToo() throws IOException {
    assertGivesWhatCsvGives(arff());
    assertThat(DKM.read(arff()).table().place(0)).endsWith("t.arff, line 8");
  }

  @Test
  void whatArffDeclaresHolds() throws IOException {
    Path file =
        Files.write(
            folder.resolve("t.arff"),
            ("% Jos\u00e9\n"
                    + "@relation r\n"
                    + "@attribute x numeric\n"
                    + "@attribute code {01,1,2}\n"
                    + "@attribute y {null,'?',caf\u00e9}\n"
                    + "@data\n"
                    + "1,01,null\n2,1,'?'\n3,2,caf\u00e9\n4,2,?\n".repeat(3))
                .getBytes("windows-1252"));
    Model model = DKM.fit(DKM.read(file), QUICK);
    assertThat(model.info().classes()).containsExactly("?", "caf\u00e9", "null");
    assertThat(DKM.inspect(DKM.read(file), QUICK).get("code")).startsWith("3 categories");
    assertThat(model.evaluate(DKM.read(text("t.csv", "x,code,y", "1,01,null"))).rows())
        .isEqualTo(1);
    Samples.assertRefused(
        () -> DKM.read(text("u.arff", "@relation r", "@attribute x real", "@data", "two")),
        "line 4",
        "'two'");
  }

  @Test
  void severalTablesNeedASheet() {
    Path path = Sample.FOLDER.resolve("two-tables.xlsx");
    Samples.assertRefused(() -> DKM.read(path), "--sheet", "June");
    assertThat(
            DKM.read(path, Options.DEFAULTS.with(FormatsPlugin.SHEET, "June"), Listener.SILENT)
                .rows())
        .isEqualTo(12);
    assertThat(Sample.read("same/openpyxl.xlsx").place(0)).endsWith("line 4");
  }

  @Test
  void aMergedCellHoldsInEachOfItsRows() {
    assertThat(Sample.cells(Sample.read("merged.xlsx"), "kind"))
        .isEqualTo(Sample.cells(Sample.read("rows.csv"), "kind"));
  }

  @Test
  void onlyAWorkbooksTextIsInterpreted() {
    Table table = Sample.read("mixed.xlsx");
    assertThat(new ColumnText(table, "a").numbers()).containsExactly(1.5, 2.25);
    assertThat(new ColumnText(table, "wait").numbers()).containsExactly(36 * 3600, Double.NaN);
    assertThat(Sample.cells(table, "b")).containsExactly("#DIV/0!", "1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"openpyxl", "xlsxwriter"})
  void aFormulaThatWasNeverWorkedOutIsRefused(String writer) {
    Samples.assertRefused(
        () -> Sample.read("formulas-" + writer + ".xlsx"), "formula in A2", "save it");
  }

  @Test
  void aWorkbookThatUnpacksPastTheLimitIsRefused() throws IOException {
    Path path = folder.resolve("huge.xlsx");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(path))) {
      zip.setLevel(1);
      zip.putNextEntry(new ZipEntry("xl/worksheets/sheet1.xml"));
      byte[] megabyte = new byte[1 << 20];
      for (int i = 0; i <= 1024; i++) {
        zip.write(megabyte);
      }
    }
    Samples.assertRefused(() -> DKM.read(path), "1 GB");
  }

  @Test
  void sparseRowsAreZeroWhereTheySayNothing() throws IOException {
    Model model =
        DKM.fit(
            DKM.read(
                text(
                    "train",
                    IntStream.range(0, 20)
                        .mapToObj(i -> (i % 2 == 0 ? "+1 1:" : "-1 7:") + (i + 1) + " 9:" + i % 3)
                        .toArray(String[]::new))),
            QUICK);
    List<List<Double>> expected =
        Samples.answers(
            model, Table.of(Column.of("x1", 4), Column.of("x7", 0), Column.of("x9", 0)));
    assertThat(Samples.answers(model, DKM.read(text("new.svm", "+1 1:4")))).isEqualTo(expected);
    Path fromZero = text("zero.svm", "+1 0:4");
    Samples.assertRefused(() -> model.predict(DKM.read(fromZero)), "x0", "libsvm(shift=1)");
    assertThat(
            Samples.answers(
                model,
                DKM.read(
                    fromZero,
                    Options.DEFAULTS.with(Option.READER, Spec.parse("libsvm(shift=1)")),
                    Listener.SILENT)))
        .isEqualTo(expected);
    Samples.assertRefused(
        () -> DKM.fit(Sample.read("rows.csv"), QUICK).predict(DKM.read(fromZero)), "no column 'x'");
    Samples.assertRefused(() -> DKM.read(text("bad.svm", "1 1:2", "1 2:x")), "line 2", "2:x");
    assertThat(
            DKM.inspect(DKM.read(text("lists.svm", "3,101 1:2", "7 1:3", "12,250 1:4")), QUICK)
                .get("y"))
        .contains("classification");
    Dataset arff =
        DKM.read(
            text(
                "s.arff",
                "@relation s",
                "@attribute x numeric",
                "@attribute y {1,2,3}",
                "@data",
                "{0 5}",
                "{1 3}",
                "{0 1, 1 2}"));
    assertThat(arff.table().column("x").text(1)).isEqualTo("0");
    assertThat(DKM.inspect(arff, QUICK).get("y")).contains("classification into '1', '2', '3'");
  }

  /** Version 2 wrote these checkpoints, and gave these predictions. */
  @ParameterizedTest
  @CsvSource({
    "parquet,0.18719158517783996",
    "xlsx,0.17225906362135107",
    "arff,0.17225906362135107",
    "svm,0.13941862201649594",
    "csv,0.35215089071458655"
  })
  void version2sRunsOnAnyFormatResumeAndPredictAsTheyDid(String format, double expected)
      throws IOException {
    FileUtils.copyDirectory(Sample.FOLDER.resolve("v2/" + format).toFile(), folder.toFile());
    Table data = Sample.read("v2/t." + format);
    assertThat(DKM.resume(folder, data, Listener.SILENT).predict(data).estimate(3).mean())
        .isCloseTo(expected, within(1e-9));
  }

  @Test
  void damagedFilesGetAMessage() throws IOException {
    Random random = new Random(1);
    for (Path original :
        Stream.concat(
                Stream.of(
                        "same/xlsxwriter.xlsx",
                        "same/xlwt.xls",
                        "same/duckdb.parquet",
                        "types/pyarrow.parquet")
                    .map(Sample.FOLDER::resolve),
                Stream.of(arff(), text("t.svm", "1 1:2 3:4", "0 2:1.5 # note")))
            .toList()) {
      byte[] whole = Files.readAllBytes(original);
      int refused = 0;
      for (int trial = 0; trial < 40; trial++) {
        byte[] bytes =
            Arrays.copyOf(whole, trial % 4 == 0 ? 1 + random.nextInt(whole.length) : whole.length);
        bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(128);
        try {
          DKM.inspect(
              DKM.read(Files.write(folder.resolve(original.getFileName()), bytes)),
              Options.DEFAULTS);
        } catch (InputException expected) {
          refused++;
        }
      }
      assertThat(refused).isPositive();
    }
  }
}
