package dev.dkm.formats;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.data.CsvConverter;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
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
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads Weka's ARFF. */
final class ArffReader implements CsvConverter {
  private static final Pattern START = Pattern.compile("(?im)^\\W{0,9}@relation\\s");

  /**
   * @param absent what a sparse row means by leaving it out
   * @param date the pattern of a date, or empty
   */
  private record Attribute(String name, boolean nominal, String absent, String date) {}

  @Override
  public int suitability(Path path) {
    return (Files.isRegularFile(path) && path.toString().matches("(?i).*\\.arff(\\.gz)?"))
            || START.matcher(Conversions.start(path)).find()
        ? 20
        : 0;
  }

  @Override
  public Options convert(Path path, Options options, Listener listener, Writer csv)
      throws IOException {
    List<Attribute> attributes = new ArrayList<>();
    boolean data = false;
    try (BufferedReader in = Conversions.lines(path, options)) {
      int number = 1;
      for (String line = in.readLine(); line != null; line = in.readLine(), number++) {
        try {
          List<String> words = words(line, data);
          String keyword = data || words.isEmpty() ? "" : words.get(0).toLowerCase(Locale.ROOT);
          if (keyword.equals("@attribute")) {
            attributes.add(attribute(words));
          }
          data |= keyword.equals("@data");
          Conversions.write(
              csv,
              keyword.equals("@data")
                  ? attributes.stream().map(Attribute::name)
                  : data && !words.isEmpty() ? row(words, attributes) : Stream.empty());
        } catch (InputException e) {
          throw e.at(path + ", line " + number);
        }
      }
    }
    if (!data) {
      throw new InputException("%s has no @data line; check that it is a whole ARFF file.", path);
    }
    return Conversions.HEADED.with(
        Option.CATEGORICAL,
        attributes.stream().filter(Attribute::nominal).map(Attribute::name).toList());
  }

  private static Attribute attribute(List<String> words) {
    String type = words.size() < 3 ? "" : words.get(2).toLowerCase(Locale.ROOT);
    if (!Set.of("{", "numeric", "real", "integer", "string", "date").contains(type)) {
      throw new InputException(
          "An attribute has the type '%s'; give it a name, and numeric, string, date or a list of"
              + " values.",
          type);
    }
    String first = words.size() > 3 ? words.get(3) : "";
    return new Attribute(
        words.get(1),
        type.equals("{"),
        type.equals("{") ? first : "0",
        !type.equals("date") ? "" : first.isEmpty() ? "yyyy-MM-dd'T'HH:mm:ss" : first);
  }

  private static Stream<String> row(List<String> words, List<Attribute> attributes) {
    List<String> cells = words;
    if (words.get(0).equals("{")
        && words.get(words.size() - 1).equals("}")
        && words.size() % 2 == 0) {
      cells = new ArrayList<>(attributes.stream().map(Attribute::absent).toList());
      for (int at = 1; at + 2 < words.size(); at += 2) {
        int index =
            words.get(at).matches("\\d{1,9}") ? Integer.parseInt(words.get(at)) : cells.size();
        if (index >= cells.size()) {
          throw new InputException(
              "'%s' is not an attribute's number; give one below %d.", words.get(at), cells.size());
        }
        cells.set(index, words.get(at + 1));
      }
    }
    if (cells.size() != attributes.size()) {
      throw new InputException(
          "The row has %d values for %d attributes; correct it, and put any weight in a column.",
          cells.size(), attributes.size());
    }
    List<String> all = cells;
    return IntStream.range(0, all.size())
        .mapToObj(
            j ->
                attributes.get(j).date.isEmpty() || all.get(j).equals("?")
                    ? all.get(j)
                    : date(all.get(j), attributes.get(j).date));
  }

  private static String date(String cell, String pattern) {
    try {
      SimpleDateFormat format = new SimpleDateFormat(pattern, Locale.ENGLISH);
      format.setTimeZone(TimeZone.getTimeZone(ZoneOffset.UTC));
      format.setLenient(false);
      return Conversions.time(
          LocalDateTime.ofInstant(format.parse(cell).toInstant(), ZoneOffset.UTC));
    } catch (ParseException | IllegalArgumentException e) {
      throw new InputException("'%s' is not a date of the form %s; correct it.", cell, pattern);
    }
  }

  /**
   * Commas and spaces part words, braces are words, and a percent sign starts a comment. Among
   * values, nothing between two commas is a gap.
   */
  private static List<String> words(String line, boolean values) {
    List<String> words = new ArrayList<>();
    boolean open = true;
    for (int at = 0; at < line.length() && line.charAt(at) != '%'; ) {
      char c = line.charAt(at++);
      if (c == ',' && open && values) {
        words.add("?");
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
            line.charAt(quoted && line.charAt(at) == '\\' && at + 1 < line.length() ? ++at : at));
      }
      if (quoted && at++ == line.length()) {
        throw new InputException("A quote is never closed; close it.");
      }
      words.add(word.toString());
      open = false;
    }
    return words;
  }
}
