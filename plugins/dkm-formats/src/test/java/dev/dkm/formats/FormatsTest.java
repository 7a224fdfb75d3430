package dev.dkm.formats;

import static dev.dkm.samples.Samples.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import blue.strategic.parquet.ParquetWriter;
import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.core.Dkm;
import dev.dkm.samples.Samples;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.parquet.schema.MessageTypeParser;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FormatsTest {
  private static final Dkm DKM = Dkm.create();
  private static final Options QUICK =
      Options.target("y").with(Option.MODEL, "gp").with(Option.FOLDS, 1).with(Option.STEPS, 5);
  private static final List<String> NAMES = List.of("x", "the day", "kind", "y");

  /** The second row has a gap. */
  private static final List<List<Object>> ROWS =
      IntStream.range(0, 20)
          .mapToObj(
              i ->
                  List.<Object>of(
                      i == 1 ? "" : i / 7.0,
                      LocalDate.of(2024, 1, 1).plusDays(i * 17L % 90),
                      i % 2 == 0 ? "a, b" : "it's",
                      Math.sin(i)))
          .toList();

  @TempDir Path folder;

  private Path text(String name, Stream<String> lines) throws IOException {
    return Files.write(folder.resolve(name), lines.toList());
  }

  private Path workbook(String... sheets) throws IOException {
    Path path = folder.resolve("t.xlsx");
    try (OutputStream out = Files.newOutputStream(path);
        Workbook book = new Workbook(out, "test", "1.0")) {
      book.newWorksheet("Notes").value(0, 0, "About the trial");
      for (String name : sheets) {
        Worksheet sheet = book.newWorksheet(name);
        sheet.value(0, 1, "A title");
        for (int j = 0; j < NAMES.size(); j++) {
          sheet.value(2, j + 1, NAMES.get(j));
          for (int i = 0; i < ROWS.size(); i++) {
            if (ROWS.get(i).get(j) instanceof LocalDate day) {
              sheet.value(i + 3, j + 1, day);
              sheet.style(i + 3, j + 1).format("dd/mm/yy").set();
            } else if (ROWS.get(i).get(j) instanceof Double number) {
              sheet.value(i + 3, j + 1, number);
            } else {
              sheet.value(i + 3, j + 1, ROWS.get(i).get(j).toString());
            }
          }
        }
      }
    }
    return path;
  }

  private Path parquet() throws IOException {
    Path path = folder.resolve("t.parquet");
    try (ParquetWriter<List<Object>> out =
        ParquetWriter.writeFile(
            MessageTypeParser.parseMessageType(
                "message t { optional double x; required int32 day (DATE); required binary kind"
                    + " (STRING); required double y; }"),
            path.toFile(),
            (row, values) -> {
              if (row.get(0) instanceof Double x) {
                values.write("x", x);
              }
              values.write("day", (int) ((LocalDate) row.get(1)).toEpochDay());
              values.write("kind", row.get(2));
              values.write("y", row.get(3));
            })) {
      for (List<Object> row : ROWS) {
        out.write(row);
      }
    }
    return path;
  }

  private Path arff() throws IOException {
    return text(
        "t.arff",
        Stream.concat(
            Stream.of(
                "% A comment",
                "@RELATION t",
                "@attribute x REAL",
                "@attribute 'the day' date \"dd.MM.yyyy\"",
                "@attribute kind {'a, b', 'it\\'s'}",
                "@attribute y numeric",
                "@data"),
            ROWS.stream()
                .map(
                    row ->
                        String.format(
                            Locale.ROOT,
                            "%s, %td.%<tm.%<tY, '%s',%s",
                            row.get(0).equals("") ? "?" : row.get(0),
                            row.get(1),
                            row.get(2).toString().replace("'", "\\'"),
                            row.get(3)))));
  }

  private static List<List<Double>> answers(Path path) {
    Dataset data = DKM.read(path);
    Model model = DKM.fit(data, QUICK);
    assertThat(model.info().inputs()).hasSize(3);
    return Samples.answers(model, data);
  }

  @Test
  void everyFormatGivesThePredictionsOfCsv() throws IOException {
    List<List<Double>> expected =
        answers(
            text(
                "t.csv",
                Stream.concat(
                    Stream.of(String.join(",", NAMES)),
                    ROWS.stream().map(row -> String.format("%s,%s,\"%s\",%s", row.toArray())))));
    for (Path path : List.of(workbook("Data"), parquet(), arff())) {
      assertThat(answers(path)).as("%s", path).isEqualTo(expected);
    }
    assertThat(((Table) DKM.read(arff())).place(0)).endsWith("t.arff, line 8");
    assertThat(((Table) DKM.read(workbook("Data"))).place(0)).endsWith("line 4");
  }

  @Test
  void severalTablesNeedASheet() throws IOException {
    Path path = workbook("May", "June");
    assertRefused(() -> DKM.read(path), "--sheet", "June");
    assertThat(
            DKM.read(path, Options.DEFAULTS.with(FormatsPlugin.SHEET, "June"), Listener.SILENT)
                .rows())
        .isEqualTo(20);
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
    assertRefused(() -> DKM.read(path), "1 GB");
  }

  @Test
  void sparseRowsAreZeroWhereTheySayNothing() throws IOException {
    Model model =
        DKM.fit(
            DKM.read(
                text(
                    "train",
                    IntStream.range(0, 20)
                        .mapToObj(
                            i -> (i % 2 == 0 ? "+1 1:" : "-1 7:") + (i + 1) + " 9:" + i % 3))),
            QUICK);
    assertThat(Samples.answers(model, DKM.read(text("new.svm", Stream.of("+1 1:4")))))
        .isEqualTo(
            Samples.answers(
                model, Table.of(Column.of("x1", 4), Column.of("x7", 0), Column.of("x9", 0))));
    assertRefused(
        () -> DKM.read(folder.resolve(text("bad.svm", Stream.of("1 1:2", "1 2:x")))),
        "line 2",
        "2:x");
    Dataset arff =
        DKM.read(
            text(
                "s.arff",
                Stream.of(
                    "@relation s",
                    "@attribute x numeric",
                    "@attribute y {1,2,3}",
                    "@data",
                    "{0 5}",
                    "{1 3}",
                    "{0 1, 1 2}")));
    assertThat(((Table) arff).column("x").text(1)).isEqualTo("0");
    assertThat(DKM.inspect(arff, QUICK).get("y")).contains("classification into '1', '2', '3'");
  }

  @Test
  void damagedFilesGetAMessage() throws IOException {
    Random random = new Random(1);
    for (Path path :
        List.of(
            workbook("Data"),
            parquet(),
            arff(),
            text("t.svm", Stream.of("1 1:2 3:4", "0 2:1.5 # note")))) {
      byte[] whole = Files.readAllBytes(path);
      int refused = 0;
      for (int trial = 0; trial < 100; trial++) {
        byte[] bytes =
            Arrays.copyOf(whole, trial % 4 == 0 ? 1 + random.nextInt(whole.length) : whole.length);
        bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(128);
        try {
          DKM.read(Files.write(path, bytes));
        } catch (InputException expected) {
          refused++;
        }
      }
      assertThat(refused).isPositive();
    }
  }
}
