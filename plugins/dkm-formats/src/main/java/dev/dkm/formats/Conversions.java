package dev.dkm.formats;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Writer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.io.input.BOMInputStream;

/** What the readers share. */
final class Conversions {
  /** For a converted table whose first row that is not empty has the names. */
  static final Options HEADED =
      Options.DEFAULTS.with(Option.HEADER, true).with(Option.SKIP_LINES, 0);

  private static final CSVFormat FORMAT =
      CSVFormat.DEFAULT.builder().setRecordSeparator('\n').get();

  private Conversions() {}

  /** A file's first bytes as text, after any unzipping; none if it cannot be read. */
  static String start(Path path) {
    try (InputStream in = open(path)) {
      return new String(in.readNBytes(4096), StandardCharsets.ISO_8859_1);
    } catch (IOException unreadable) {
      return "";
    }
  }

  static BufferedReader lines(Path path, Options options) throws IOException {
    return new BufferedReader(
        new InputStreamReader(
            BOMInputStream.builder().setInputStream(open(path)).get(),
            Charset.forName(options.get(Option.ENCODING).orElse("UTF-8")).newDecoder()));
  }

  /** On one line, so that lines keep their numbers. */
  static void write(Writer csv, Stream<String> cells) throws IOException {
    FORMAT.printRecord(
        csv, cells.map(cell -> cell.replace('\n', ' ').replace('\r', ' ')).toArray());
  }

  static String number(double value) {
    return Column.of("", value).text(0);
  }

  static String time(LocalDateTime time) {
    return time.toString().replaceFirst("T00:00$", "");
  }

  private static InputStream open(Path path) throws IOException {
    return path.toString().endsWith(".gz")
        ? new GZIPInputStream(Files.newInputStream(path))
        : Files.newInputStream(path);
  }
}
