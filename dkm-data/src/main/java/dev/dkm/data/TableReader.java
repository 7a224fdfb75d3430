package dev.dkm.data;

import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Delimited text, as people and spreadsheets save it. */
final class TableReader implements Parts.Reader {
  @Override
  public int suitability(Path path) {
    return Files.isRegularFile(path) ? 1 : 0;
  }

  @Override
  public void read(Path path, Options options, Listener listener, Parts parts) throws IOException {
    read(Source.of(path), options, listener, parts);
  }

  static Table read(Source source, Options options, Listener listener) throws IOException {
    List<Table> whole = new ArrayList<>();
    read(source, options, listener, Parts.whole(source.name(), options, whole::add));
    return whole.get(0);
  }

  private static void read(Source source, Options options, Listener listener, Parts parts)
      throws IOException {
    if (!options.hasAny(Option.ENCODING)) {
      Foreign.refuse(source);
    }
    Text text = Text.of(source, options, listener);
    Dialect dialect = Dialect.sniff(text, options);
    new GridTable(new Records(text, dialect, options), dialect.delimiter(), options, listener)
        .read(parts);
  }
}
