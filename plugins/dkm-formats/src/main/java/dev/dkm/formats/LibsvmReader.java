package dev.dkm.formats;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.data.Lines;
import dev.dkm.data.Parts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads lines of a label and {@code index:value} pairs.
 *
 * @param shift is added to each index
 */
record LibsvmReader(int shift) implements Parts.Reader {
  private static final int MOST_FEATURES = 20_000;
  private static final String LABEL = "[-+]?[\\d.][\\d.,]*+\\h++";
  private static final String FIRST = "(?:qid:\\d++ )?\\d++:[-+.\\deE]++";

  /** A second pair or a second row tells it from a column of times. */
  private static final String MORE = "(?:\\h++\\d++:|\\h*+\\R" + LABEL + ")";

  private static final Pattern START = Pattern.compile("(?:#.*+\\R){0,20}" + LABEL + FIRST + MORE);
  private static final Pattern PAIR =
      Pattern.compile("(\\d{1,9}):([-+]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d{1,3})?)");

  private interface Row {
    void accept(int line, String label, Map<Integer, String> values);
  }

  @Override
  public int suitability(Path path) {
    return (Files.isRegularFile(path)
                && path.toString().matches("(?i).*\\.(libsvm|svm|svmlight)(\\.gz)?"))
            || START.matcher(Lines.start(path)).lookingAt()
        ? 20
        : 0;
  }

  /** Each different list of several labels is a class. */
  @Override
  public void read(Path path, Options options, Listener listener, Parts parts) throws IOException {
    Lines lines = new Lines(path, options, listener);
    SortedSet<Integer> used = new TreeSet<>();
    AtomicBoolean lists = new AtomicBoolean();
    rows(
        path,
        lines,
        (line, label, values) -> {
          used.addAll(values.keySet());
          lists.compareAndSet(false, label.contains(","));
        });
    if (used.size() > MOST_FEATURES) {
      throw new InputException(
          "%s has %d features and the limit is %d; keep fewer.", path, used.size(), MOST_FEATURES);
    }
    if (lists.get()) {
      listener.note(
          "Some rows of " + path + " have several labels, so each list of them is a class.");
    }
    parts.begin(
        Stream.concat(used.stream().map(index -> "x" + (index + shift)), Stream.of("y")).toList(),
        options.without(Option.CATEGORICAL).with(Option.DECIMAL, "point").with(Option.SPARSE, true),
        (place, cells) ->
            place < used.size()
                ? Numbers.declared(cells)
                : lists.get() ? Column.declared("y", "", cells.size(), cells::text) : cells);
    rows(
        path,
        lines,
        (line, label, values) ->
            parts.add(
                line,
                Stream.concat(
                        used.stream().map(index -> values.getOrDefault(index, "0")),
                        Stream.of(label))
                    .toList()));
    parts.end();
  }

  private static void rows(Path path, Lines lines, Row row) throws IOException {
    lines.each(
        (number, line) -> {
          List<String> words =
              Stream.of(line.replaceFirst("#.*", "").split("\\s+", -1))
                  .filter(word -> !word.isEmpty() && !word.startsWith("qid:"))
                  .toList();
          boolean labelled = !words.isEmpty() && !words.get(0).contains(":");
          Map<Integer, String> values = new HashMap<>();
          for (String word : words.subList(labelled ? 1 : 0, words.size())) {
            Matcher pair = PAIR.matcher(word);
            if (!pair.matches()
                || values.put(Integer.valueOf(pair.group(1)), pair.group(2)) != null) {
              throw new InputException(
                  "%s, line %d: '%s' is not a new index and a number, as LIBSVM has them; write it"
                      + " as 3:0.5.",
                  path, number, word);
            }
          }
          if (!words.isEmpty()) {
            row.accept(number, labelled ? words.get(0).replaceFirst("^\\+", "") : "", values);
          }
        });
  }
}
