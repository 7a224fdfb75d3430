package dev.dkm.formats;

import com.github.pjfanning.xlsx.StreamingReader;
import com.google.common.base.Throwables;
import com.google.common.collect.Streams;
import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Cells;
import dev.dkm.data.Lines;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.io.IOUtils;
import org.apache.poi.EncryptedDocumentException;
import org.apache.poi.openxml4j.util.ZipSecureFile;
import org.apache.poi.ss.usermodel.Workbook;
import org.apache.poi.ss.usermodel.WorkbookFactory;

/** Opens a workbook, once for each pass over it. */
final class Workbooks {
  private static final long MOST_BYTES = 1L << 30;
  private static final int ROWS_SEEN = 50;

  private final Path path;
  private final boolean old;
  private boolean uncalculated;

  /** Does something with an open workbook. */
  interface Use<T> {
    T apply(Workbook book) throws IOException;
  }

  Workbooks(Path path) throws IOException {
    this.path = path;
    this.old = isOld(Lines.start(path));
    if (!old) {
      survey();
    }
  }

  /** Whether a file's first bytes are those of an .xls file, or of one that is locked. */
  static boolean isOld(String start) {
    return start.startsWith("\u00d0\u00cf\u0011\u00e0");
  }

  /** Whether its writer asks whoever opens it to work out the formulas. */
  boolean isUncalculated() {
    return uncalculated;
  }

  Path path() {
    return path;
  }

  <T> T open(Use<T> use) throws IOException {
    try (Workbook book =
        guarded(
            () ->
                old
                    ? WorkbookFactory.create(path.toFile(), null, true)
                    : StreamingReader.builder().open(path.toFile()))) {
      return use.apply(book);
    }
  }

  /** The library throws all sorts of exceptions at a damaged file. */
  static <T> T guarded(Callable<T> work) throws IOException {
    try {
      return work.call();
    } catch (InputException e) {
      throw e;
    } catch (EncryptedDocumentException e) {
      throw new IOException("the workbook has a password", e);
    } catch (Exception e) {
      throw new IOException(
          "it is not a whole workbook, as .xlsx or .xls: "
              + Throwables.getRootCause(e).getMessage(),
          e);
    }
  }

  /** The place of the sheet with the table. */
  int choose(Options options, Listener listener) throws IOException {
    return open(book -> guarded(() -> choose(book, options, listener)));
  }

  private int choose(Workbook book, Options options, Listener listener) {
    List<String> names =
        IntStream.range(0, book.getNumberOfSheets()).mapToObj(book::getSheetName).toList();
    Optional<String> named = options.get(FormatsPlugin.SHEET);
    if (named.isPresent()) {
      if (!names.contains(named.get())) {
        throw new InputException(
            "%s has no sheet '%s'; give --sheet one of %s.", path, named.get(), names);
      }
      return names.indexOf(named.get());
    }
    List<Integer> visible =
        IntStream.range(0, names.size())
            .filter(sheet -> !book.isSheetHidden(sheet) && !book.isSheetVeryHidden(sheet))
            .boxed()
            .toList();
    if (visible.size() == 1) {
      return visible.get(0);
    }
    List<Integer> tables = new ArrayList<>();
    List<Integer> withTargets = new ArrayList<>();
    for (int sheet : visible) {
      List<List<String>> rows =
          Streams.stream(book.getSheetAt(sheet))
              .limit(ROWS_SEEN)
              .map(
                  row ->
                      Streams.stream(row)
                          .map(SheetCells::value)
                          .map(Cells::spell)
                          .filter(cell -> !cell.isEmpty())
                          .toList())
              .filter(cells -> cells.size() > 1)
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
    List<Integer> found = tables.size() == 1 ? tables : withTargets;
    if (found.size() != 1) {
      throw new InputException(
          "%s has the sheets %s; say which has the table with --sheet.", path, names);
    }
    listener.note("Reading the sheet '" + names.get(found.get(0)) + "' (--sheet changes that).");
    return found.get(0);
  }

  /**
   * The sizes that an archive states can be false, so it is also unpacked. Its strings must fit in
   * memory.
   */
  private void survey() throws IOException {
    // Rows of equal cells pack so well that the library's own guard would refuse them.
    ZipSecureFile.setMinInflateRatio(0);
    try (ZipFile zip = guarded(() -> new ZipFile(path.toFile()))) {
      long left = zip.stream().mapToDouble(ZipEntry::getSize).sum() > MOST_BYTES ? -1 : MOST_BYTES;
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (entry.getName().endsWith("workbook.bin")) {
          throw new InputException("%s is a binary workbook (.xlsb); save it as .xlsx.", path);
        }
        try (InputStream in = zip.getInputStream(entry)) {
          byte[] start = in.readNBytes(1 << 16);
          uncalculated |=
              entry.getName().endsWith("workbook.xml")
                  && new String(start, StandardCharsets.ISO_8859_1)
                      .contains("fullCalcOnLoad=\"1\"");
          long size = left < 0 ? 0 : start.length + IOUtils.skip(in, left + 1);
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
}
