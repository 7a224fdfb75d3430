package dev.dkm.advice;

import dev.dkm.api.InputException;
import dev.dkm.api.Options;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads limits such as {@code 1 <= a + 2*b <= c}. Names may hold any characters, so the longest
 * that fits is taken.
 */
final class LimitText {
  private static final Pattern NUMBER = Pattern.compile("(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?");
  private static final Pattern RELATION = Pattern.compile("<=|>=|==|[<>=\u2264\u2265]");
  private final String text;
  private final List<String> names;
  private int at;

  /** A weighted sum of columns, and a constant. */
  private record Side(Map<String, Double> weights, double constant) {}

  private LimitText(String text, List<String> names) {
    this.text = text;
    this.names = names;
  }

  /** One for each relation in the options' limits. */
  static List<Limit> all(Options options, List<String> names) {
    return options.get(AdvicePlugin.SUBJECT_TO).orElse(List.of()).stream()
        .flatMap(text -> new LimitText(text, names).limits().stream())
        .toList();
  }

  private List<Limit> limits() {
    List<Limit> limits = new ArrayList<>();
    Side left = side();
    do {
      String relation = match(RELATION).orElseThrow(() -> wrong("+, -, <=, >= or ="));
      Side right = side();
      Map<String, Double> weights = new LinkedHashMap<>(left.weights);
      right.weights.forEach((name, weight) -> weights.merge(name, -weight, Double::sum));
      weights.values().removeIf(weight -> weight == 0);
      double end = right.constant - left.constant;
      if (weights.isEmpty()
          || !Double.isFinite(end)
          || !weights.values().stream().allMatch(Double::isFinite)) {
        throw new InputException(
            "--subject-to has '%s', which limits no column; write it as in 'a+2*b<=10'.", text);
      }
      limits.add(
          new Limit(
              "'" + text + "'",
              weights,
              relation.matches("<=?|\u2264") ? Double.NEGATIVE_INFINITY : end,
              relation.matches(">=?|\u2265") ? Double.POSITIVE_INFINITY : end,
              relation.matches("[<>]")));
      left = right;
    } while (at < text.length());
    return limits;
  }

  private Side side() {
    Map<String, Double> weights = new LinkedHashMap<>();
    double constant = 0;
    for (int sign = sign(1); sign != 0; sign = sign(0)) {
      double weight = sign;
      Optional<String> column = Optional.empty();
      boolean more = true;
      while (more) {
        Optional<String> name = name();
        if (name.isPresent() && column.isPresent()) {
          throw new InputException(
              "--subject-to has '%s', which multiplies columns; only weighted sums can be limited.",
              text);
        }
        weight *= name.isPresent() ? 1 : number("a number or one of " + String.join(", ", names));
        column = name.isPresent() ? name : column;
        while (take("/")) {
          weight /= number("a number");
        }
        more = take("*") || (column.isEmpty() && ahead().isPresent());
      }
      if (column.isPresent()) {
        weights.merge(column.get(), weight, Double::sum);
      } else {
        constant += weight;
      }
    }
    return new Side(weights, constant);
  }

  private int sign(int otherwise) {
    return take("+") ? 1 : take("-") || take("\u2212") ? -1 : otherwise;
  }

  private Optional<String> ahead() {
    take("");
    return names.stream()
        .filter(
            name ->
                text.startsWith(name, at)
                    && (at + name.length() == text.length()
                        || !Character.isLetterOrDigit(text.charAt(at + name.length()))))
        .max(Comparator.comparingInt(String::length));
  }

  private Optional<String> name() {
    return ahead().filter(this::take);
  }

  private double number(String wanted) {
    return Double.parseDouble(match(NUMBER).orElseThrow(() -> wrong(wanted)));
  }

  private Optional<String> match(Pattern pattern) {
    take("");
    Matcher matcher = pattern.matcher(text).region(at, text.length());
    return matcher.lookingAt() ? Optional.of(matcher.group()).filter(this::take) : Optional.empty();
  }

  /** Passes over any spaces, and over a word if that comes next. */
  private boolean take(String word) {
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
    boolean found = text.startsWith(word, at);
    at += found ? word.length() : 0;
    return found;
  }

  private InputException wrong(String wanted) {
    return new InputException(
        "--subject-to has '%s', which needs %s %s; write it as in 'a+2*b<=10', in quotes.",
        text, wanted, at < text.length() ? "at '" + text.substring(at) + "'" : "at its end");
  }
}
