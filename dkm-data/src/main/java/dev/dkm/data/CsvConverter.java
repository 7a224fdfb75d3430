package dev.dkm.data;

import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.DataReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * A reader of another format of tables, which it writes out as CSV. Titles, headers, gaps, limits
 * and streaming then follow the same rules as in any table.
 */
public interface CsvConverter extends DataReader {
  /**
   * Writes the table with commas, decimal points and ISO dates, and each row on the line that
   * messages should name.
   *
   * @return what the file itself settles, such as {@link Option#HEADER} or {@link
   *     Option#CATEGORICAL}
   */
  Options convert(Path path, Options options, Listener listener, Writer csv) throws IOException;

  @Override
  default Dataset read(Path path, Options options, Listener listener) throws IOException {
    List<Dataset> whole = new ArrayList<>();
    parse(path, options, listener, false, whole::add);
    return whole.get(0);
  }

  @Override
  default void stream(Path path, Options options, Listener listener, Consumer<Dataset> parts)
      throws IOException {
    parse(path, options, listener, true, parts);
  }

  private void parse(
      Path path, Options options, Listener listener, boolean inParts, Consumer<Dataset> parts)
      throws IOException {
    Path csv = Files.createTempFile("dkm", ".csv");
    try {
      Options settled;
      try (Writer out = Files.newBufferedWriter(csv)) {
        settled = convert(path, options, listener, out);
      }
      Options all =
          options
              .with(Option.DELIMITER, ",")
              .with(Option.QUOTES, true)
              .with(Option.ENCODING, "UTF-8")
              .with(Option.DECIMAL, "point")
              .with(settled);
      Source source = new Source(path.toString(), () -> Files.newInputStream(csv));
      Consumer<Dataset> declaring =
          part ->
              parts.accept(
                  new Table(
                      ((Table) part).columns(),
                      ((Table) part)::place,
                      ((Table) part).spelling().with(settled)));
      if (inParts) {
        TableReader.stream(source, all, listener, declaring);
      } else {
        declaring.accept(TableReader.read(source, all, listener));
      }
    } finally {
      Files.delete(csv);
    }
  }
}
