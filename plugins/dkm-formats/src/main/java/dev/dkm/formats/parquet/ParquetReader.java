package dev.dkm.formats.parquet;

import com.google.common.base.Throwables;
import com.google.common.collect.Sets;
import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.ColumnText;
import dev.dkm.data.Parts;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;

/** Reads the flat columns of a Parquet file, or of a folder of its parts. */
public final class ParquetReader implements Parts.Reader {
  @Override
  public int suitability(Path path) {
    return Folder.files(path).findFirst().filter(Folder::isParquet).isPresent() ? 20 : 0;
  }

  @Override
  public void read(Path path, Options options, Listener listener, Parts parts) throws IOException {
    List<Path> files = Folder.parts(path, options, listener);
    Map<String, Object> examples = new LinkedHashMap<>();
    Set<String> categories = new TreeSet<>();
    Set<String> names = new LinkedHashSet<>();
    for (Path file : files) {
      try (ParquetFile open = open(file)) {
        Set<String> own = new LinkedHashSet<>(open.meanings().keySet());
        own.addAll(Folder.keys(path, file).keySet());
        if (!names.isEmpty() && !names.equals(own)) {
          throw new InputException(
              "Only one of %s and %s has the columns %s, so they are no parts of one table; give"
                  + " one file.",
              files.get(0), file, ColumnText.quoted(Sets.symmetricDifference(names, own)));
        }
        names.addAll(own);
        open.nested()
            .forEach(
                name ->
                    listener.note("Column '" + name + "' is left out: it holds lists or records."));
        open.meanings()
            .forEach(
                (name, meaning) -> {
                  if (!open.isVoid(name)) {
                    examples.merge(
                        name, meaning.example(), (before, now) -> common(before, now, name, file));
                  }
                  if (meaning.categories()) {
                    categories.add(name);
                  }
                });
      }
    }
    parts.begin(
        List.copyOf(names),
        options.with(Option.CATEGORICAL, List.copyOf(categories)),
        (place, column) -> column);
    Stretches rows = new Stretches(names, examples, parts);
    for (int i = 0; i < files.size() && !rows.isDone(); i++) {
      read(files.get(i), Folder.keys(path, files.get(i)), rows);
    }
    rows.end();
  }

  private static void read(Path file, Map<String, String> keys, Stretches rows) throws IOException {
    try (ParquetFile open = open(file)) {
      for (long done = 0; !rows.isDone() && guarded(file, open::available) > 0; ) {
        int count = rows.room(open.available());
        Map<String, Values> values = guarded(file, () -> open.take(count));
        keys.forEach((name, value) -> values.putIfAbsent(name, new Values(row -> value, 0)));
        rows.add(values, count, file, done);
        done += count;
      }
    }
  }

  /**
   * Parts may differ in their kinds of number, since pandas makes a column with gaps one of
   * fractions.
   */
  private static Object common(Object before, Object now, String name, Path file) {
    if (before.getClass() == now.getClass()
        && (!(before instanceof BigDecimal) || before.equals(now))) {
      return before;
    }
    if (before instanceof Number && now instanceof Number) {
      return 0.0;
    }
    throw new InputException(
        "Column '%s' has another type in %s than in the parts before it; write all with one"
            + " schema.",
        name, file);
  }

  private static ParquetFile open(Path file) throws IOException {
    FileChannel channel = FileChannel.open(file);
    try {
      return guarded(file, () -> new ParquetFile(channel));
    } catch (InputException e) {
      channel.close();
      throw e;
    }
  }

  /** The libraries throw all sorts of exceptions at a damaged file. */
  private static <T> T guarded(Path file, Callable<T> work) {
    try {
      return work.call();
    } catch (Exception e) {
      Throwable cause = Throwables.getRootCause(e);
      InputException error =
          new InputException(
              "%s is not a whole Parquet file (%s); copy or write it again.",
              file,
              cause instanceof IOException
                  ? String.valueOf(cause.getMessage())
                  : "its footer or a page is damaged");
      error.initCause(e);
      throw error;
    }
  }
}
