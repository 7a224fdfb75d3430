package dev.dkm.formats;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Cells;
import dev.dkm.data.CsvConverter;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.io.IOUtils;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ExcelReaderException;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;

/** Reads one sheet of a workbook. */
final class WorkbookReader implements CsvConverter {
  private static final long MOST_BYTES = 1L << 30;
  private static final int MOST_ROWS = 1 << 20;
  private static final int ROWS_SEEN = 50;

  @Override
  public int suitability(Path path) {
    String start = Conversions.start(path);
    return start.startsWith("PK")
            && (start.contains("xl/")
                || start.contains("[Content_Types]")
                || path.toString().matches("(?i).*\\.xls[xm]"))
        ? 20
        : 0;
  }

  @Override
  public Options convert(Path path, Options options, Listener listener, Writer csv)
      throws IOException {
    checkSize(path);
    try (ReadableWorkbook book =
        new ReadableWorkbook(path.toFile(), new ReadingOptions(true, true))) {
      Sheet sheet = choose(book, path, options, listener);
      // Sheets leave out the empty cells at the end of a row.
      int first = Integer.MAX_VALUE;
      int end = 0;
      try (Stream<Row> rows = sheet.openStream()) {
        for (Iterator<Row> all = rows.iterator(); all.hasNext(); ) {
          List<String> cells = cells(all.next());
          for (int j = 0; j < cells.size(); j++) {
            first = cells.get(j).isEmpty() ? first : Math.min(first, j);
            end = cells.get(j).isEmpty() ? end : Math.max(end, j + 1);
          }
        }
      }
      try (Stream<Row> rows = sheet.openStream()) {
        int line = 1;
        for (Iterator<Row> all = rows.iterator(); all.hasNext(); line++) {
          Row row = all.next();
          for (; line < Math.min(row.getRowNum(), MOST_ROWS); line++) {
            Conversions.write(csv, IntStream.range(first, end).mapToObj(j -> ""));
          }
          List<String> cells = cells(row);
          Conversions.write(
              csv, IntStream.range(first, end).mapToObj(j -> j < cells.size() ? cells.get(j) : ""));
        }
      }
      return Options.DEFAULTS;
    } catch (ExcelReaderException
        | IllegalArgumentException
        | IndexOutOfBoundsException
        | NoSuchElementException
        | DateTimeException e) {
      throw new IOException("it is not a whole workbook: " + e.getMessage(), e);
    }
  }

  /**
   * The sizes that an archive states can be false, so it is also unpacked. Its strings must fit in
   * memory.
   */
  private static void checkSize(Path path) throws IOException {
    try (ZipFile zip = new ZipFile(path.toFile())) {
      long left = zip.stream().mapToDouble(ZipEntry::getSize).sum() > MOST_BYTES ? -1 : MOST_BYTES;
      for (ZipEntry entry : Collections.list(zip.entries())) {
        try (InputStream in = zip.getInputStream(entry)) {
          long size = left < 0 ? 0 : IOUtils.skip(in, left + 1);
          left =
              entry.getName().endsWith("sharedStrings.xml")
                      && size > Runtime.getRuntime().maxMemory() / 4
                  ? -1
                  : left - size;
        }
      }
      if (left < 0) {
        throw new InputException(
            "%s unpacks to over the limit of 1 GB, or its text to over a quarter of Java's memory;"
                + " save the table as CSV.",
            path);
      }
    }
  }

  private static Sheet choose(ReadableWorkbook book, Path path, Options options, Listener listener)
      throws IOException {
    List<Sheet> sheets =
        book.getSheets().filter(sheet -> sheet.getVisibility() == SheetVisibility.VISIBLE).toList();
    List<String> names = book.getSheets().map(Sheet::getName).toList();
    Optional<String> named = options.get(FormatsPlugin.SHEET);
    if (named.isPresent()) {
      return book.findSheet(named.get())
          .orElseThrow(
              () ->
                  new InputException(
                      "%s has no sheet '%s'; give --sheet one of %s.", path, named.get(), names));
    }
    if (sheets.size() == 1) {
      return sheets.get(0);
    }
    List<Sheet> tables = new ArrayList<>();
    List<Sheet> withTargets = new ArrayList<>();
    for (Sheet sheet : sheets) {
      try (Stream<Row> stream = sheet.openStream()) {
        List<List<String>> rows =
            stream
                .limit(ROWS_SEEN)
                .map(WorkbookReader::cells)
                .filter(cells -> cells.stream().filter(cell -> !cell.isEmpty()).count() > 1)
                .toList();
        if (rows.stream()
            .skip(1)
            .flatMap(List::stream)
            .anyMatch(cell -> !Double.isNaN(Cells.number(cell, false)))) {
          tables.add(sheet);
          options
              .get(Option.TARGET)
              .filter(targets -> rows.stream().anyMatch(row -> row.containsAll(targets)))
              .ifPresent(targets -> withTargets.add(sheet));
        }
      }
    }
    List<Sheet> found = tables.size() == 1 ? tables : withTargets;
    if (found.size() != 1) {
      throw new InputException(
          "%s has the sheets %s; say which has the table with --sheet.", path, names);
    }
    listener.note("Reading the sheet '" + found.get(0).getName() + "' (--sheet changes that).");
    return found.get(0);
  }

  private static List<String> cells(Row row) {
    return IntStream.range(0, row.getCellCount())
        .mapToObj(j -> row.getOptionalCell(j).map(WorkbookReader::text).orElse(""))
        .toList();
  }

  private static String text(Cell cell) {
    if (cell.getValue() instanceof BigDecimal number) {
      return isDate(cell) && number.doubleValue() >= 1
          ? Conversions.time(cell.asDate())
          : Conversions.number(number.doubleValue());
    }
    if (cell.getValue() == null && cell.getFormula() != null && cell.getRawValue() == null) {
      throw new InputException(
          "The formula in %s has no saved value; open the workbook in a spreadsheet program, and"
              + " save it.",
          cell.getAddress());
    }
    return cell.getValue() == null ? "" : cell.getValue().toString();
  }

  /**
   * By a built-in format's number, or by a day or a year outside a format's quotes and brackets.
   */
  private static boolean isDate(Cell cell) {
    int id = Objects.requireNonNullElse(cell.getDataFormatId(), 0);
    String format =
        Objects.requireNonNullElse(cell.getDataFormatString(), "")
            .replaceAll("\"[^\"]*\"|\\[[^]]*]|\\\\.", "");
    return (id >= 14 && id <= 17) || id == 22 || format.matches("(?i).*(d|yy).*");
  }
}
