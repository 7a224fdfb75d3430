package dev.dkm.formats;

import com.google.common.base.Strings;
import com.google.common.primitives.Doubles;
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
import java.text.ParseException;
import java.text.SimpleDateFormat;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TimeZone;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads Weka's ARFF. */
final class ArffReader implements Parts.Reader {
  private static final Pattern START = Pattern.compile("(?im)^\\W{0,9}@relation\\s");
  private static final Set<String> NUMBERS = Set.of("numeric", "real", "integer");

  /**
   * @param quoted which makes a question mark or a brace plain text
   */
  private record Word(String text, boolean quoted) {
    static final Word GAP = new Word("?", false);

    boolean is(String bare) {
      return !quoted && text.equals(bare);
    }
  }

  /**
   * @param first its first value, or a date's pattern
   */
  private record Attribute(String name, String type, String first) {
    /** What a sparse row means by leaving it out. */
    Word absent() {
      return new Word(type.equals("{") ? first : "0", true);
    }

    /** A date, or else text that has been checked. */
    Object cell(Word word) {
      if (word.equals(Word.GAP)) {
        return "";
      }
      if (NUMBERS.contains(type) && Doubles.tryParse(word.text) == null) {
        throw new InputException(
            "'%s' is not a number, as '%s' is declared to be; correct it, or write ? for a gap.",
            word.text, name);
      }
      return type.equals("date")
          ? date(word.text, first.isEmpty() ? "yyyy-MM-dd'T'HH:mm:ss" : first)
          : word.text;
    }

    Column declared(Column cells) {
      if (type.equals("date")) {
        return cells;
      }
      return NUMBERS.contains(type)
          ? Numbers.declared(cells)
          : Column.declared(name, "", cells.size(), row -> Strings.emptyToNull(cells.text(row)));
    }
  }

  @Override
  public int suitability(Path path) {
    return (Files.isRegularFile(path) && path.toString().matches("(?i).*\\.arff(\\.gz)?"))
            || START.matcher(Lines.start(path)).find()
        ? 20
        : 0;
  }

  @Override
  public void read(Path path, Options options, Listener listener, Parts parts) throws IOException {
    List<Attribute> attributes = new ArrayList<>();
    AtomicBoolean data = new AtomicBoolean();
    new Lines(path, options, listener)
        .each(
            (number, line) -> {
              List<?> row = List.of();
              try {
                List<Word> words = words(line, data.get());
                String keyword =
                    data.get() || words.isEmpty() ? "" : words.get(0).text.toLowerCase(Locale.ROOT);
                if (keyword.equals("@attribute")) {
                  attributes.add(attribute(words));
                } else if (keyword.equals("@data")) {
                  data.set(true);
                  begin(parts, attributes, options);
                } else if (data.get() && !words.isEmpty()) {
                  row = row(words, attributes);
                }
              } catch (InputException e) {
                throw e.at(path + ", line " + number);
              }
              if (!row.isEmpty()) {
                parts.add(number, row);
              }
            });
    if (!data.get()) {
      throw new InputException("%s has no @data line; check that it is a whole ARFF file.", path);
    }
    parts.end();
  }

  private static void begin(Parts parts, List<Attribute> attributes, Options options) {
    parts.begin(
        attributes.stream().map(Attribute::name).toList(),
        options
            .with(Option.DECIMAL, "point")
            .with(
                Option.CATEGORICAL,
                attributes.stream()
                    .filter(attribute -> attribute.type.equals("{"))
                    .map(Attribute::name)
                    .toList()),
        (place, cells) -> attributes.get(place).declared(cells));
  }

  private static Attribute attribute(List<Word> words) {
    String type = words.size() < 3 ? "" : words.get(2).text.toLowerCase(Locale.ROOT);
    if (!NUMBERS.contains(type) && !Set.of("{", "string", "date").contains(type)) {
      throw new InputException(
          "An ARFF attribute has the type '%s'; give it a name, and numeric, string, date or a list"
              + " of values.",
          type);
    }
    return new Attribute(words.get(1).text, type, words.size() > 3 ? words.get(3).text : "");
  }

  private static List<?> row(List<Word> words, List<Attribute> attributes) {
    boolean sparse =
        words.get(0).is("{") && words.get(words.size() - 1).is("}") && words.size() % 2 == 0;
    List<Word> cells =
        sparse ? new ArrayList<>(attributes.stream().map(Attribute::absent).toList()) : words;
    for (int at = 1; sparse && at + 2 < words.size(); at += 2) {
      String place = words.get(at).text;
      int index = place.matches("\\d{1,9}") ? Integer.parseInt(place) : cells.size();
      if (index >= cells.size()) {
        throw new InputException(
            "'%s' is not an attribute's number; give one below %d.", place, cells.size());
      }
      cells.set(index, words.get(at + 1));
    }
    if (cells.size() != attributes.size()) {
      throw new InputException(
          "The row has %d values for %d attributes; correct it, and put any weight in a column.",
          cells.size(), attributes.size());
    }
    return IntStream.range(0, cells.size())
        .mapToObj(j -> attributes.get(j).cell(cells.get(j)))
        .toList();
  }

  private static LocalDateTime date(String cell, String pattern) {
    try {
      SimpleDateFormat format = new SimpleDateFormat(pattern, Locale.ENGLISH);
      format.setTimeZone(TimeZone.getTimeZone(ZoneOffset.UTC));
      format.setLenient(false);
      return LocalDateTime.ofInstant(format.parse(cell).toInstant(), ZoneOffset.UTC);
    } catch (ParseException | IllegalArgumentException e) {
      throw new InputException("'%s' is not a date of the form %s; correct it.", cell, pattern);
    }
  }

  /**
   * Commas and spaces part words, braces are words, and a percent sign starts a comment. Among
   * values, nothing between two commas is a gap.
   */
  private static List<Word> words(String line, boolean values) {
    List<Word> words = new ArrayList<>();
    boolean open = true;
    for (int at = 0; at < line.length() && line.charAt(at) != '%'; ) {
      char c = line.charAt(at++);
      if (c == ',' && open && values) {
        words.add(Word.GAP);
      }
      if (c == ',' || Character.isWhitespace(c)) {
        open |= c == ',';
        continue;
      }
      boolean quoted = c == '\'' || c == '"';
      StringBuilder word = new StringBuilder(quoted ? "" : String.valueOf(c));
      for (;
          c != '{'
              && at < line.length()
              && (quoted ? line.charAt(at) != c : ", \t{}".indexOf(line.charAt(at)) < 0);
          at++) {
        word.append(
            quoted && line.charAt(at) == '\\' && at + 1 < line.length()
                ? unescaped(line.charAt(++at))
                : line.charAt(at));
      }
      if (quoted && at++ == line.length()) {
        throw new InputException("A quote is never closed; close it.");
      }
      words.add(new Word(word.toString(), quoted));
      open = false;
    }
    return words;
  }

  private static char unescaped(char c) {
    return c == 'n' ? '\n' : c == 't' ? '\t' : c == 'r' ? '\r' : c;
  }
}
