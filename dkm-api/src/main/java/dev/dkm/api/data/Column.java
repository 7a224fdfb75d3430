package dev.dkm.api.data;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A named column of numbers, or of text as a file spelled it. Immutable. */
public final class Column {
  private final String name;
  private final int size;
  private final IntFunction<String> text;
  private final @Nullable IntToDoubleFunction numbers;

  private final boolean verbatim;
  private final @Nullable Path source;

  private Column(
      String name, int size, IntFunction<String> text, @Nullable IntToDoubleFunction numbers) {
    this(name, size, text, numbers, false, null);
  }

  private Column(
      String name,
      int size,
      IntFunction<String> text,
      @Nullable IntToDoubleFunction numbers,
      boolean verbatim,
      @Nullable Path source) {
    this.name = name;
    this.size = size;
    this.text = text;
    this.numbers = numbers;
    this.verbatim = verbatim;
    this.source = source;
  }

  /** Collects text compactly, at about the size that it has in a file. */
  public static final class Builder {
    private static final int PAGE = 4096;
    private final List<String> pages = new ArrayList<>();
    private final StringBuilder page = new StringBuilder();
    private int[] ends = new int[16];
    private int size;

    /** Appends a cell. */
    public Builder add(String cell) {
      if (size == ends.length) {
        ends = Arrays.copyOf(ends, size + size / 2);
      }
      ends[size++] = page.append(cell).length();
      if (size % PAGE == 0) {
        pages.add(page.toString());
        page.setLength(0);
      }
      return this;
    }

    /** The cells so far. */
    public Column build(String name) {
      List<String> all = Stream.concat(pages.stream(), Stream.of(page.toString())).toList();
      int[] end = Arrays.copyOf(ends, size);
      return new Column(
          name,
          size,
          row -> all.get(row / PAGE).substring(row % PAGE == 0 ? 0 : end[row - 1], end[row]),
          null);
    }
  }

  /** Copies numbers; NaN is a gap. */
  public static Column of(String name, double... values) {
    double[] copy = values.clone();
    return new Column(name, copy.length, row -> spell(copy[row]), row -> copy[row]);
  }

  /** Copies text, which may spell numbers, dates or categories; an empty cell is a gap. */
  public static Column of(String name, String... cells) {
    String[] copy = cells.clone();
    return new Column(name, copy.length, row -> Objects.requireNonNullElse(copy[row], ""), null);
  }

  /** The name. */
  public String name() {
    return name;
  }

  /** The number of cells. */
  public int size() {
    return size;
  }

  /** A cell as text. */
  public String text(int row) {
    return text.apply(row);
  }

  /** The cells by row, if the column was made from numbers. */
  public Optional<IntToDoubleFunction> numbers() {
    return Optional.ofNullable(numbers);
  }

  Column select(int[] rows) {
    IntToDoubleFunction all = numbers;
    return new Column(
        name,
        rows.length,
        row -> text(rows[row]),
        all == null ? null : row -> all.applyAsDouble(rows[row]),
        verbatim,
        source);
  }

  Column from(Path file) {
    return new Column(name, size, text, numbers, verbatim, file);
  }

  Optional<Path> source() {
    return Optional.ofNullable(source);
  }

  /** Labels with no gap but the empty one: a folder can be named na. */
  static Column verbatim(String name, int size, IntFunction<String> labels) {
    return new Column(name, size, labels, null, true, null);
  }

  boolean isVerbatim() {
    return verbatim;
  }

  private static String spell(double value) {
    if (Double.isNaN(value)) {
      return "";
    }
    return value == Math.rint(value) && Math.abs(value) < 1e15
        ? Long.toString((long) value)
        : Double.toString(value);
  }
}
