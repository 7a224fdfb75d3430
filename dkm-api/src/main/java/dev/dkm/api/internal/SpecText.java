package dev.dkm.api.internal;

import dev.dkm.api.InputException;
import dev.dkm.api.spi.Spec;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads text such as {@code rbf[t]*(periodic[t](period=12!)+linear)}. A setting's value stays text,
 * which whoever asks for it converts.
 */
public final class SpecText {
  /** The id of the spec that {@code kernel[a,b]} stands for. */
  public static final String ON = "on-columns";

  private static final int LONGEST = 4000;
  private static final int DEEPEST = 32;
  private static final Pattern ID = Pattern.compile("[a-z0-9-]+");

  private SpecText() {}

  static Spec parse(String text) {
    if (text.length() > LONGEST) {
      throw new InputException("It has over %d characters; write it in a config file.", LONGEST);
    }
    return join("sum", text, '+', term -> join("product", term, '*', SpecText::factor));
  }

  private static Spec join(String id, String text, char separator, Function<String, Spec> part) {
    List<Spec> parts = split(text, separator).stream().map(part).toList();
    return parts.size() == 1 ? parts.get(0) : Spec.of(id).with("of", parts);
  }

  private static Spec factor(String text) {
    if (text.startsWith("(") && end(text, 0) == text.length()) {
      return parse(text.substring(1, text.length() - 1));
    }
    Matcher id = ID.matcher(text);
    int named = id.lookingAt() ? id.end() : 0;
    String rest = text.substring(named).strip();
    String columns = rest.startsWith("[") ? rest.substring(0, end(rest, 0)) : "";
    rest = rest.substring(columns.length()).strip();
    if (named == 0
        || !(rest.isEmpty() || (rest.startsWith("(") && end(rest, 0) == rest.length()))) {
      throw Values.wrong(
          text, "an id such as rbf, polynomial(degree=3) or periodic[day](period=7)");
    }
    Spec spec = Spec.of(text.substring(0, named));
    for (String setting :
        rest.isEmpty() ? List.<String>of() : split(rest.substring(1, rest.length() - 1), ',')) {
      String[] pair = setting.split("=", 2);
      if (pair.length != 2) {
        throw Values.wrong(setting, "a setting such as degree=3");
      }
      spec = spec.with(pair[0].strip(), pair[1].strip());
    }
    return columns.isEmpty()
        ? spec
        : Spec.of(ON)
            .with("columns", columns.substring(1, columns.length() - 1))
            .with("kernel", spec);
  }

  /** Splits outside all brackets. */
  private static List<String> split(String text, char separator) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    for (int at = 0; at < text.length(); at = end(text, at)) {
      if (text.charAt(at) == separator) {
        parts.add(text.substring(start, at).strip());
        start = at + 1;
      }
    }
    parts.add(text.substring(start).strip());
    return parts;
  }

  /**
   * The place after a character or, if it opens a bracket, after the one that closes it. Names in
   * square brackets may hold round ones.
   */
  private static int end(String text, int from) {
    int round = 0;
    int square = 0;
    for (int at = from; at < text.length(); at++) {
      char c = text.charAt(at);
      square += c == '[' ? 1 : c == ']' ? -1 : 0;
      round += square > 0 ? 0 : c == '(' ? 1 : c == ')' ? -1 : 0;
      if (round <= 0 && square <= 0) {
        return at + 1;
      }
      if (round > DEEPEST) {
        throw Values.wrong(text, "at most " + DEEPEST + " brackets inside each other");
      }
    }
    throw Values.wrong(text, "a closing bracket for each that opens");
  }
}
