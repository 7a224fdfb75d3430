package dev.dkm.formats.workbook;

import com.google.common.io.ByteStreams;
import com.google.common.primitives.Ints;
import dev.dkm.api.InputException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/**
 * An .xlsx file, whose sheets are streamed. Of the libraries for this, the quick one knows no
 * merged cells or ISO dates, and the other is slower.
 */
final class XmlBook implements Book {
  private static final long MOST_BYTES = 1L << 30;
  private static final Pattern ADDRESS = Pattern.compile("([A-Z]{1,3})(\\d{1,7})");

  private final ZipFile zip;
  private final List<Sheet> sheets = new ArrayList<>();
  private final List<String> strings = new ArrayList<>();

  /** By style. */
  private final List<NumberFormat> formats = new ArrayList<>();

  private boolean from1904;
  private boolean uncalculated;

  XmlBook(Path path) throws IOException {
    try {
      zip = new ZipFile(path.toFile(), StandardCharsets.ISO_8859_1);
    } catch (ZipException e) {
      throw new Damaged(e);
    }
    try {
      checkSize(path);
      readParts();
    } catch (IOException | InputException e) {
      zip.close();
      throw e;
    }
  }

  @Override
  public List<Sheet> sheets() {
    return sheets;
  }

  @Override
  public boolean isUncalculated() {
    return uncalculated;
  }

  @Override
  public void each(Sheet sheet, Visitor visitor) throws IOException {
    try (Xml xml = new Xml(zip, sheet.id())) {
      for (int row = -1, column = -1; xml.next(""); ) {
        switch (xml.name()) {
          case "row" -> {
            row = Math.max(row + 1, whole(xml.attribute("r")) - 1);
            column = -1;
          }
          case "c" -> {
            column = Math.max(column + 1, column(xml.attribute("r")));
            Object value = cell(xml, row, column, visitor);
            if (!value.equals("") && !visitor.cell(row, column, value)) {
              return;
            }
          }
          case "mergeCell" -> {
            List<MatchResult> ends = ADDRESS.matcher(xml.attribute("ref")).results().toList();
            if (ends.size() == 2) {
              visitor.merged(
                  whole(ends.get(0).group(2)) - 1,
                  whole(ends.get(1).group(2)) - 1,
                  column(ends.get(0).group(1)));
            }
          }
          default -> {}
        }
      }
    }
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }

  private Object cell(Xml xml, int row, int column, Visitor visitor) throws IOException {
    String type = xml.attribute("t");
    int style = whole(xml.attribute("s"));
    String saved = "";
    boolean formula = false;
    while (xml.next("c")) {
      formula |= xml.name().equals("f");
      saved =
          xml.name().equals("v") ? xml.text() : xml.name().equals("is") ? xml.richText() : saved;
    }
    if (formula) {
      visitor.formula(row, column, !saved.isEmpty() || type.equals("str"));
    }
    try {
      return saved.isEmpty()
          ? saved
          : switch (type) {
            case "", "n" ->
                (style < formats.size() ? formats.get(style) : NumberFormat.NUMBER)
                    .value(Double.parseDouble(saved), from1904);
            case "s" -> strings.get(Integer.parseInt(saved));
            case "b" -> saved.equals("1") || saved.equals("true");
            case "d" -> date(saved.replace("Z", ""));
            default -> saved;
          };
    } catch (IllegalArgumentException | IndexOutOfBoundsException | DateTimeException e) {
      throw new Damaged(e);
    }
  }

  private static Object date(String iso) {
    if (iso.startsWith("P")) {
      return Duration.parse(iso);
    }
    return iso.indexOf('T') > 0
        ? LocalDateTime.parse(iso)
        : iso.contains("-")
            ? LocalDate.parse(iso)
            : Duration.ofNanos(LocalTime.parse(iso.replace("T", "")).toNanoOfDay());
  }

  private void readParts() throws IOException {
    Map<String, String> entries = new HashMap<>();
    try (Xml xml = new Xml(zip, "xl/_rels/workbook.xml.rels")) {
      while (xml.next("")) {
        String entry = xml.attribute("Target").replaceFirst("^(?!/)", "/xl/").substring(1);
        entries.put(
            xml.attribute("Type").endsWith("/worksheet")
                ? xml.attribute("Id")
                : xml.attribute("Type").replaceFirst(".*/", "/"),
            entry);
      }
    }
    try (Xml xml = new Xml(zip, "xl/workbook.xml")) {
      while (xml.next("")) {
        from1904 |= xml.attribute("date1904").matches("1|true");
        uncalculated |= xml.attribute("fullCalcOnLoad").matches("1|true");
        String entry = entries.get(xml.attribute("id"));
        if (xml.name().equals("sheet") && entry != null) {
          sheets.add(
              new Sheet(xml.attribute("name"), !xml.attribute("state").endsWith("idden"), entry));
        }
      }
    }
    if (entries.containsKey("/styles")) {
      readFormats(entries.getOrDefault("/styles", ""));
    }
    if (entries.containsKey("/sharedStrings")) {
      readStrings(entries.getOrDefault("/sharedStrings", ""));
    }
  }

  private void readFormats(String entry) throws IOException {
    Map<Integer, String> patterns = new HashMap<>();
    try (Xml xml = new Xml(zip, entry)) {
      while (xml.next("") && !xml.name().equals("cellXfs")) {
        if (xml.name().equals("numFmt")) {
          patterns.put(whole(xml.attribute("numFmtId")), xml.attribute("formatCode"));
        }
      }
      while (xml.next("cellXfs")) {
        int id = whole(xml.attribute("numFmtId"));
        if (xml.name().equals("xf")) {
          formats.add(NumberFormat.of(id, patterns.get(id)));
        }
      }
    }
  }

  private void readStrings(String entry) throws IOException {
    try (Xml xml = new Xml(zip, entry)) {
      while (xml.next("")) {
        if (xml.name().equals("si")) {
          strings.add(xml.richText());
        }
      }
    }
  }

  /**
   * The sizes that an archive states can be false, so it is also unpacked. Its strings must fit in
   * memory.
   */
  private void checkSize(Path path) throws IOException {
    long left = zip.stream().mapToDouble(ZipEntry::getSize).sum() > MOST_BYTES ? -1 : MOST_BYTES;
    for (ZipEntry entry : Collections.list(zip.entries())) {
      if (entry.getName().endsWith("workbook.bin")) {
        throw new InputException("%s is a binary workbook (.xlsb); save it as .xlsx.", path);
      }
      try (InputStream in = zip.getInputStream(entry)) {
        long size = left < 0 ? 0 : ByteStreams.exhaust(ByteStreams.limit(in, left + 1));
        left =
            entry.getName().endsWith("sharedStrings.xml")
                    && size > Runtime.getRuntime().maxMemory() / 4
                ? -1
                : left - size;
      } catch (ZipException | EOFException e) {
        throw new Damaged(e);
      }
    }
    if (left < 0) {
      throw new InputException(
          "%s unpacks to over the limit of 1 GB, or its text to over a quarter of Java's memory;"
              + " save the table as CSV.",
          path);
    }
  }

  /** From the letters that an address begins with; -1 if it has none. */
  private static int column(String address) {
    int column = 0;
    for (int at = 0;
        at < Math.min(3, address.length())
            && address.charAt(at) >= 'A'
            && address.charAt(at) <= 'Z';
        at++) {
      column = 26 * column + address.charAt(at) - 'A' + 1;
    }
    return column - 1;
  }

  /** 0 for anything that is no count. */
  private static int whole(String text) {
    return Math.max(0, Objects.requireNonNullElse(Ints.tryParse(text), 0));
  }
}
