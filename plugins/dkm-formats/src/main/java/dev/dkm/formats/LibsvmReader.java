package dev.dkm.formats;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Cells;
import dev.dkm.data.CsvConverter;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads lines of a label and {@code index:value} pairs. */
final class LibsvmReader implements CsvConverter {
  private static final int MOST_FEATURES = 20_000;
  private static final String LABEL = "[-+]?[\\d.]++\\h++";
  private static final String FIRST = "(?:qid:\\d++ )?\\d++:[-+.\\deE]++";

  /** A second pair or a second row tells it from a column of times. */
  private static final String MORE = "(?:\\h++\\d++:|\\h*+\\R" + LABEL + ")";

  private static final Pattern START = Pattern.compile("(?:#.*+\\R){0,20}" + LABEL + FIRST + MORE);
  private static final Pattern PAIR = Pattern.compile("(\\d{1,9}):(.+)");

  @Override
  public int suitability(Path path) {
    return (Files.isRegularFile(path)
                && path.toString().matches("(?i).*\\.(libsvm|svm|svmlight)(\\.gz)?"))
            || START.matcher(Conversions.start(path)).lookingAt()
        ? 20
        : 0;
  }

  @Override
  public Options convert(Path path, Options options, Listener listener, Writer csv)
      throws IOException {
    SortedSet<Integer> used = new TreeSet<>();
    rows(path, options, (label, values) -> used.addAll(values.keySet()));
    if (used.size() > MOST_FEATURES) {
      throw new InputException(
          "%s has %d features and the limit is %d; keep fewer.", path, used.size(), MOST_FEATURES);
    }
    // The header takes line 1, so messages about a cell name the line after its own.
    Conversions.write(csv, Stream.concat(used.stream().map(index -> "x" + index), Stream.of("y")));
    rows(
        path,
        options,
        (label, values) ->
            Conversions.write(
                csv,
                Stream.concat(
                    used.stream().map(index -> values.getOrDefault(index, "0")),
                    Stream.of(label))));
    return Conversions.HEADED.with(Option.SPARSE, true);
  }

  private interface Row {
    void accept(String label, Map<Integer, String> values) throws IOException;
  }

  private static void rows(Path path, Options options, Row row) throws IOException {
    try (BufferedReader in = Conversions.lines(path, options)) {
      int number = 1;
      for (String line = in.readLine(); line != null; line = in.readLine(), number++) {
        List<String> words =
            Stream.of(line.replaceFirst("#.*", "").split("\\s+", -1))
                .filter(word -> !word.isEmpty() && !word.startsWith("qid:"))
                .toList();
        boolean labelled = !words.isEmpty() && !words.get(0).contains(":");
        Map<Integer, String> values = new HashMap<>();
        for (String word : words.subList(labelled ? 1 : 0, words.size())) {
          Matcher pair = PAIR.matcher(word);
          if (!pair.matches()
              || Double.isNaN(Cells.number(pair.group(2), false))
              || values.put(Integer.valueOf(pair.group(1)), pair.group(2)) != null) {
            throw new InputException(
                "%s, line %d: '%s' is not a new index and a number; write it as 3:0.5.",
                path, number, word);
          }
        }
        if (!words.isEmpty()) {
          row.accept(labelled ? words.get(0).replaceFirst("^\\+", "") : "", values);
        }
      }
    }
  }
}
