package dev.dkm.cli;

import dev.dkm.api.ModelInfo;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Images;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.files.AtomicFile;
import dev.dkm.formats.parquet.ParquetWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/**
 * The flags of a command that writes rows, and the writing: each row's own cells as they were
 * given, and then what the command adds.
 */
final class RowsOutput {
  @CommandLine.Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "CSV, or Parquet if it ends in .parquet. Default: standard output.")
  @Nullable Path output;

  @CommandLine.Option(
      names = "--raw-cells",
      description =
          "Do not put an apostrophe before text that a spreadsheet would run as a formula.")
  boolean rawCells;

  /** Rows in parts. */
  @FunctionalInterface
  interface Source {
    /** Passes over all of them, and may be called again. */
    void each(Consumer<Dataset> parts);
  }

  private interface Sink {
    void write(Table part) throws IOException;
  }

  /** The files are those that the output must not replace. */
  void write(Action action, Source rows, Function<Dataset, List<Column>> added, Path... files)
      throws IOException {
    Path path = output;
    if (path == null) {
      csv(action, action.out(), rows, added);
      return;
    }
    action.checkOutput(path, files);
    // A signal ends Java without running any finally block.
    Thread sweeping = new Thread(() -> AtomicFile.abandon(path));
    Runtime.getRuntime().addShutdownHook(sweeping);
    try {
      AtomicFile.write(
          path,
          stream -> {
            if (path.toString().matches("(?i).*\\.(parquet|parq|pq)")) {
              parquet(stream, rows, added);
            } else {
              csv(action, new OutputStreamWriter(stream, StandardCharsets.UTF_8), rows, added);
            }
          });
    } finally {
      Runtime.getRuntime().removeShutdownHook(sweeping);
    }
  }

  /** Names for each of a model's targets, which they begin with if there are several. */
  static String forTarget(ModelInfo info, int target, String name) {
    return info.targets().size() > 1 ? info.targets().get(target) + "_" + name : name;
  }

  /** A matrix's columns under some names. */
  static Stream<Column> columns(Matrix values, IntFunction<String> names) {
    return IntStream.range(0, values.columns())
        .mapToObj(j -> numbers(names.apply(j), values.rows(), row -> values.get(row, j)));
  }

  static Column numbers(String name, int rows, IntToDoubleFunction values) {
    return Column.declared(name, 0.0, rows, row -> values.applyAsDouble(row));
  }

  static Column labels(String name, int rows, IntFunction<String> labels) {
    return Column.declared(name, "", rows, labels);
  }

  private void csv(Action action, Writer writer, Source rows, Function<Dataset, List<Column>> added)
      throws IOException {
    CsvWriter csv = new CsvWriter(writer, rawCells);
    joined(
        rows,
        added,
        part -> {
          csv.write(part);
          // A PrintWriter hides its errors, and the reader of a pipe may have left.
          if (action.out().checkError()) {
            throw new CancellationException();
          }
        });
    writer.flush();
  }

  private static void parquet(
      OutputStream stream, Source rows, Function<Dataset, List<Column>> added) throws IOException {
    ParquetWriter parquet = new ParquetWriter(stream);
    rows.each(part -> parquet.survey(own(part)));
    joined(rows, added, parquet::write);
    parquet.end();
  }

  private static void joined(Source rows, Function<Dataset, List<Column>> added, Sink sink) {
    rows.each(
        part -> {
          List<Column> more = added.apply(part);
          Table own = own(part);
          Set<String> names = more.stream().map(Column::name).collect(Collectors.toSet());
          Stream<Column> renamed =
              own.columns().stream()
                  .map(
                      column ->
                          column.named(
                              Stream.iterate(column.name(), name -> "input_" + name)
                                  .filter(
                                      name ->
                                          !names.contains(name)
                                              && (name.equals(column.name()) || !own.has(name)))
                                  .findFirst()
                                  .orElseThrow()));
          try {
            sink.write(
                new Table(
                    Stream.concat(renamed, more.stream()).toList(), own::place, own.spelling()));
          } catch (IOException e) {
            throw new UncheckedIOException("Could not write the rows: " + e.getMessage(), e);
          }
        });
  }

  private static Table own(Dataset part) {
    return part instanceof Images images
        ? Table.of(labels("image", part.rows(), row -> images.get(row).name()))
        : part.table();
  }
}
