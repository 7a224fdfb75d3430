package dev.dkm.cli;

import dev.dkm.api.ModelInfo;
import dev.dkm.api.Option;
import dev.dkm.api.data.Cells;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Images;
import dev.dkm.api.data.Table;
import dev.dkm.files.AtomicFile;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/**
 * The flags of a command that writes rows, and the writing: each row's input cells, and then what
 * the command adds.
 */
final class CsvOutput {
  @CommandLine.Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Default: standard output.")
  @Nullable Path output;

  @CommandLine.Option(
      names = "--raw-cells",
      description =
          "Do not put an apostrophe before text that a spreadsheet would run as a formula.")
  boolean rawCells;

  /** Takes rows in parts. */
  @FunctionalInterface
  interface Sink {
    /** The cells are numbers and text, one for each name. */
    void add(Dataset part, List<String> names, IntFunction<Stream<?>> cells);
  }

  void write(Action action, ModelInfo info, Consumer<Sink> rows, Path... inputs)
      throws IOException {
    Set<String> read =
        Stream.concat(info.inputs().stream(), info.targets().stream())
            .map(ColumnText::loose)
            .collect(Collectors.toSet());
    if (output == null) {
      write(action.out(), action.out(), read, rows);
    } else {
      action.checkOutput(output, inputs);
      AtomicFile.write(
          output,
          stream ->
              write(
                  new OutputStreamWriter(stream, StandardCharsets.UTF_8),
                  action.out(),
                  read,
                  rows));
    }
  }

  /** Names for each of a model's targets, which they begin with if there are several. */
  static List<String> forTargets(ModelInfo info, List<String> names) {
    return info.targets().stream()
        .flatMap(
            target ->
                names.stream().map(name -> info.targets().size() > 1 ? target + "_" + name : name))
        .toList();
  }

  static List<String> numbered(String prefix, int count) {
    return IntStream.rangeClosed(1, count).mapToObj(number -> prefix + number).toList();
  }

  private void write(Writer writer, PrintWriter out, Set<String> read, Consumer<Sink> rows)
      throws IOException {
    CSVPrinter printer =
        new CSVPrinter(
            new BufferedWriter(writer), CSVFormat.DEFAULT.builder().setRecordSeparator('\n').get());
    rows.accept(
        (part, names, cells) -> {
          try {
            print(printer, inputs(part, read), names, cells);
          } catch (IOException e) {
            throw new UncheckedIOException("Could not write the rows: " + e.getMessage(), e);
          }
          // A PrintWriter hides its errors, and the reader of a pipe may have left.
          if (out.checkError()) {
            throw new CancellationException();
          }
        });
    printer.flush();
  }

  private void print(
      CSVPrinter printer, List<Column> inputs, List<String> names, IntFunction<Stream<?>> cells)
      throws IOException {
    if (printer.getRecordCount() == 0) {
      Set<String> taken = new HashSet<>(names);
      inputs.forEach(column -> taken.add(column.name()));
      for (Column column : inputs) {
        String name = column.name();
        if (names.contains(name)) {
          do {
            name = "input_" + name;
          } while (!taken.add(name));
        }
        printer.print(inert(name));
      }
      printer.printRecord(names.stream().map(this::inert).toList());
    }
    for (int row = 0; row < inputs.get(0).size(); row++) {
      for (Column column : inputs) {
        printer.print(inert(column.text(row)));
      }
      for (Object cell : cells.apply(row).toList()) {
        printer.print(cell instanceof String text ? inert(text) : cell);
      }
      printer.println();
    }
  }

  private static List<Column> inputs(Dataset part, Set<String> read) {
    if (part instanceof Images images) {
      return List.of(
          Column.of(
              "image",
              IntStream.range(0, part.rows())
                  .mapToObj(row -> images.get(row).name())
                  .toArray(String[]::new)));
    }
    Table table = (Table) part;
    return table.spelling().get(Option.DECIMAL).filter("comma"::equals).isEmpty()
        ? table.columns()
        : table.columns().stream()
            .map(
                column ->
                    read.contains(ColumnText.loose(column.name())) ? withPoints(column) : column)
            .toList();
  }

  /** The numbers that a model reads have the decimal mark of those that it writes. */
  private static Column withPoints(Column column) {
    List<String> cells =
        IntStream.range(0, column.size()).mapToObj(row -> Cells.trim(column.text(row))).toList();
    return cells.stream()
            .anyMatch(cell -> !Cells.isGap(cell) && Double.isNaN(Cells.number(cell, true)))
        ? column
        : Column.of(
            column.name(),
            cells.stream()
                .map(cell -> cell.replace(".", "").replace(',', '.'))
                .toArray(String[]::new));
  }

  private String inert(String cell) {
    boolean formula =
        !cell.isEmpty()
            && "=+-@\t\r".indexOf(cell.charAt(0)) >= 0
            && Double.isNaN(Cells.number(cell, false))
            && Double.isNaN(Cells.number(cell, true));
    return formula && !rawCells ? "'" + cell : cell;
  }
}
