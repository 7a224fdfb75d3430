package dev.dkm.advice;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Cells;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.spi.advice.OpenModel;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.input.Interval;
import dev.dkm.api.spi.input.RawValues;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads {@code --bounds}. */
final class Bounds {

  /**
   * With no runs to go by, a range is searched by its logarithm if one end is so many times the
   * other.
   */
  private static final double ORDERS = 100;

  private Bounds() {}

  /** Numbers that no column stands behind. */
  private record Numbers(String name, Interval ends) implements InputColumn.Range {
    @Override
    public Column at(double[] places) {
      return Column.of(name, Arrays.stream(places).map(ends::at).toArray());
    }

    @Override
    public double[] places(ColumnText cells) {
      return Arrays.stream(cells.numbers()).map(ends::place).toArray();
    }

    @Override
    public Optional<Interval> numbers() {
      return Optional.of(ends);
    }
  }

  /** Each of a model's inputs, within its bounds or else its training values. */
  static Map<String, InputColumn.Range> of(OpenModel model, Options options) {
    if (!model.hasPlainColumns()) {
      throw new InputException(
          "This model's inputs have no bounds to search within; give --candidates.");
    }
    Map<String, String> given = texts(options);
    Map<String, InputColumn.Range> axes = new LinkedHashMap<>();
    for (InputColumn input : model.schema().columns()) {
      Optional<String> text = Optional.ofNullable(given.remove(input.name()));
      Optional<Interval> usual = input.range(Optional.empty()).flatMap(InputColumn.Range::numbers);
      axes.put(
          input.name(),
          text.filter(
                  own ->
                      usual.isPresent()
                          && isNumbers(own)
                          && (own.contains("..") || ends(own).length > 2))
              .map(own -> range(input.name(), own))
              .or(() -> input.range(text))
              .orElseThrow(
                  () ->
                      new InputException(
                          "The column '%s' has no bounds to search within; give --candidates.",
                          input.name())));
    }
    if (!given.isEmpty()) {
      throw new InputException(
          "--bounds has '%s', which names no input; write NAME=LOW:HIGH for any of %s.",
          given.keySet().iterator().next(), String.join(", ", axes.keySet()));
    }
    return axes;
  }

  /** The columns that the bounds themselves describe. */
  static Map<String, InputColumn.Range> of(Options options) {
    Map<String, InputColumn.Range> axes = new LinkedHashMap<>();
    texts(options).forEach((name, text) -> axes.put(name, range(name, text)));
    return axes;
  }

  private static Map<String, String> texts(Options options) {
    Map<String, String> given = new LinkedHashMap<>();
    for (String bound : options.get(Option.BOUNDS).orElse(List.of())) {
      int sign = bound.lastIndexOf('=');
      if (sign < 1
          || given.put(bound.substring(0, sign).strip(), bound.substring(sign + 1).strip())
              != null) {
        throw new InputException(
            "--bounds has '%s'; write NAME=LOW:HIGH, once for each column.", bound);
      }
    }
    return given;
  }

  private static InputColumn.Range range(String name, String text) {
    String[] ends = ends(text);
    if (Stream.of(ends).anyMatch(String::isEmpty)) {
      throw new InputException(
          "--bounds gives '%s' the range %s; write LOW:HIGH, or values joined by colons.",
          name, text);
    }
    if (!isNumbers(text) || ends.length > 2) {
      return new RawValues(Stream.of(ends).distinct().toList()).range(name, Optional.empty());
    }
    double low = Cells.number(ends[0], false);
    double high = Cells.number(ends[ends.length - 1], false);
    boolean whole = text.contains("..");
    if (low > high || (whole && (low % 1 != 0 || high % 1 != 0))) {
      throw new InputException(
          "--bounds gives '%s' the range %s; write LOW:HIGH, or LOW..HIGH for whole numbers, with"
              + " the lower value first.",
          name, text);
    }
    return new Numbers(
        name,
        Interval.of(
            low,
            high,
            whole ? 1 : Double.MAX_VALUE,
            low > 0 && high >= ORDERS * low * (1 - 1e-9) ? low / 4 : 0));
  }

  private static boolean isNumbers(String text) {
    return Stream.of(ends(text)).allMatch(end -> Double.isFinite(Cells.number(end, false)));
  }

  private static String[] ends(String text) {
    return text.split("\\s*(:|\\.\\.)\\s*", -1);
  }
}
