package dev.dkm.formats.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.DateOrder;
import dev.dkm.api.data.Table;
import dev.dkm.core.Dkm;
import dev.dkm.formats.Sample;
import dev.dkm.samples.Samples;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetTest {
  private static final Dkm DKM = Sample.DKM;

  @TempDir Path folder;

  private Path write(String name, Table... parts) throws IOException {
    Path path = folder.resolve(name);
    Files.createDirectories(path.getParent());
    try (OutputStream out = Files.newOutputStream(path)) {
      ParquetWriter writer = new ParquetWriter(out);
      Stream.of(parts).forEach(writer::survey);
      for (Table part : parts) {
        writer.write(part);
      }
      writer.end();
    }
    return path;
  }

  @Test
  void eachTypeKeepsItsMeaningAlsoWhenItIsWrittenAgain() throws IOException {
    Table given = Sample.read("types/pyarrow.parquet");
    for (Table table : List.of(given, DKM.read(write("t.parquet", given)).table())) {
      assertThat(table.columns().stream().map(column -> column.name() + " " + column.text(0)))
          .containsExactly(
              "half 0.5",
              "single -999.9",
              "small -3",
              "long 9007199254740993",
              "unsigned 9223372036854775809",
              "price -1.50",
              "flag true",
              "code 007",
              "region NA",
              "grade 10",
              "key 80000000-0000-0000-0000-000000000001",
              "blob 00ff",
              "day 2024-06-01",
              "local 2024-06-01T12:00:00",
              "instant 2024-06-01T14:00:00+02:00",
              "clock 12:00:00",
              "seconds 0:01:30",
              "nanos 0:01:30");
      assertThat(table.columns()).allMatch(column -> column.value(1).isEmpty());
      assertThat(new ColumnText(table, "single").number(0)).isEqualTo(-999.9);
    }
    assertThat(DKM.inspect(given, Options.DEFAULTS).get("grade")).contains("categories");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pyarrow.parquet",
        "polars.parquet",
        "duckdb.parquet",
        "fastparquet.parquet",
        "spark"
      })
  void everyWriterMeansTheSame(String name) {
    Table table = Sample.read("types/" + name);
    assertThat(new ColumnText(table, "nanos").numbers()).startsWith(90);
    assertThat(new ColumnText(table, "instant").days(DateOrder.DAY_FIRST)).startsWith(19_875.5);
    assertThat(new ColumnText(table, "region").label(0)).isEqualTo("NA");
  }

  @Test
  void textIsNotGuessedAtUnlessTheUserAsks() {
    Table table =
        Table.of(
            Column.declared(
                "code", "", 40, row -> List.of("01234", "1234", "99", "NA").get(row % 4)),
            Column.declared(
                "day", "", 40, row -> LocalDate.of(2024, 1, 1).plusDays(row).toString()));
    assertThat(DKM.inspect(table, Options.DEFAULTS).values())
        .satisfiesExactly(
            code -> assertThat(code).startsWith("4 categories"),
            day -> assertThat(day).contains("left out", "--numeric"));
    assertThat(DKM.inspect(table, Options.DEFAULTS.with(Option.NUMERIC, List.of("day"))).get("day"))
        .startsWith("date");
  }

  @Test
  void textBecomesNumbersOnlyIfEveryPartAllowsIt() throws IOException {
    Table table =
        DKM.read(
                write(
                    "t.parquet",
                    Table.of(Column.of("id", "1"), Column.of("x", "2"), Column.of("zip", "12345")),
                    Table.of(
                        Column.of("id", "NA"), Column.of("x", "2.5"), Column.of("zip", "01234"))))
            .table();
    assertThat(table.columns().stream().map(column -> column.value(0).orElseThrow()))
        .containsExactly(1L, 2.0, "12345");
  }

  @Test
  void aLongTableStreamsInOrderAndALimitHolds() throws IOException {
    Table half =
        Table.of(
            IntStream.range(0, 4)
                .mapToObj(
                    j -> Column.of("x" + j, IntStream.range(0, 150_000).asDoubleStream().toArray()))
                .toList());
    Path file = write("t.parquet", half, half);
    List<Table> parts = new ArrayList<>();
    DKM.stream(file, Options.DEFAULTS, Listener.SILENT, part -> parts.add(part.table()));
    assertThat(parts).hasSize(2);
    assertThat(
            parts.stream()
                .flatMapToDouble(part -> Arrays.stream(new ColumnText(part, "x3").numbers()))
                .toArray())
        .isEqualTo(IntStream.range(0, 300_000).mapToDouble(row -> row % 150_000).toArray());
    assertThat(parts.get(1).place(parts.get(1).rows() - 1)).endsWith("row 300000");
    assertThat(DKM.read(file, Options.DEFAULTS.with(Option.LIMIT, 7), Listener.SILENT).rows())
        .isEqualTo(7);
  }

  @Test
  void aFolderIsOneTableOrItsTrainingHalf() throws IOException {
    write("set/train-0.parquet", Table.of(Column.of("x", "1")));
    write("set/train-1.parquet", Table.of(Column.of("x", 2.5)));
    write("set/test-0.parquet", Table.of(Column.of("x", 3)));
    Path set = folder.resolve("set");
    assertThat(Sample.cells(DKM.read(set).table(), "x")).containsExactly("1", "2.5");
    assertThat(
            Sample.cells(
                DKM.read(set, Options.DEFAULTS.with(Option.SPLIT, "test"), Listener.SILENT).table(),
                "x"))
        .containsExactly("3");
    write("set/other.parquet", Table.of(Column.of("z", 3)));
    Samples.assertRefused(() -> DKM.read(set), "'z'", "no parts of one table");
    Files.createDirectory(set.resolve("_delta_log"));
    Samples.assertRefused(() -> DKM.read(set), "Delta");
  }
}
