package dev.dkm.data;

import dev.dkm.api.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Names the format of a file that no reader has taken, and that is no text table. */
final class Foreign {
  private static final int START = 1024;
  private static final String PLUGIN = "; it needs dkm-formats on the class path";

  /** By how its first bytes begin. */
  private static final List<Map.Entry<String, String>> FORMATS =
      List.of(
          Map.entry("PK.*opendocument\\.spreadsheet", "an OpenDocument spreadsheet (.ods)"),
          Map.entry(
              "PK.*(xl/|\\[Content_Types])", "an Office file" + PLUGIN + " if it is a workbook"),
          Map.entry("PK\\x03\\x04", "a ZIP archive"),
          Map.entry(
              "\\xd0\\xcf\\x11\\xe0",
              "an older Office file" + PLUGIN + " if it is a workbook (.xls)"),
          Map.entry("PAR[1E][\\x00-\\x15]", "a Parquet file" + PLUGIN),
          Map.entry("ARROW1\\x00|FEA1\\x00", "an Arrow or Feather file"),
          Map.entry("ORC[\\x00-\\x1f]", "an ORC file"),
          Map.entry("Obj\\x01", "an Avro file"),
          Map.entry("\\x89HDF|MATLAB \\d", "an HDF5 or MATLAB file"),
          Map.entry("SQLite format 3", "an SQLite database"),
          Map.entry("\\x80[\\x02-\\x05]", "a Python pickle"),
          Map.entry("RD[AX]\\d\\n|X\\n\\x00", "an R data file"),
          Map.entry("\\$FL2|<stata_dta>|\\x00{12}\\xc2\\xea", "an SPSS, Stata or SAS file"),
          Map.entry(
              "BZh\\d1AY|\\xfd7zXZ|\\x28\\xb5\\x2f\\xfd|7z\\xbc",
              "packed with bzip2, xz, Zstandard or 7-Zip"),
          Map.entry("%PDF-", "a PDF document"),
          Map.entry("DKM(MODEL|CHECK)", "one of dkm's models or checkpoints"),
          Map.entry("(\\xef\\xbb\\xbf)?\\s*(\\[\\s*)?\\{\\s*\"[^\"]*\"\\s*:", "JSON"),
          Map.entry("(?i)(\\xef\\xbb\\xbf)?\\s*<(\\?xml|!doctype|html|table[ >])", "HTML or XML"),
          Map.entry(
              "(?!\\xff\\xfe|\\xfe\\xff|\\x00\\x00\\xfe\\xff).*\\x00",
              "binary, or UTF-16 that needs --encoding UTF-16LE"));

  private Foreign() {}

  static void refuse(Source source) throws IOException {
    try (InputStream in = source.open()) {
      String start = new String(in.readNBytes(START), StandardCharsets.ISO_8859_1);
      for (Map.Entry<String, String> format : FORMATS) {
        if (Pattern.compile(format.getKey(), Pattern.DOTALL).matcher(start).lookingAt()) {
          throw new InputException(
              "%s is not a text table, but %s; save its table as CSV, .xlsx or Parquet.",
              source.name(), format.getValue());
        }
      }
    }
  }
}
