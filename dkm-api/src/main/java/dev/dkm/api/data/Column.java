package dev.dkm.api.data;

import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A named column: of text that has yet to be interpreted, or of values whose type is known.
 * Immutable.
 */
public final class Column {
  private final String name;
  private final int size;
  private final Contents contents;
  private final @Nullable Path source;
  private final @Nullable Links links;

  /**
   * @param example of the declared type, which the values have
   * @param verbatim whether the only gap is the empty cell
   */
  private record Contents(
      IntFunction<String> text,
      @Nullable IntToDoubleFunction numbers,
      @Nullable Object example,
      IntFunction<?> values,
      boolean verbatim) {
    static Contents ofText(IntFunction<String> text, boolean verbatim) {
      return new Contents(text, null, null, text, verbatim);
    }
  }

  private Column(String name, int size, Contents contents) {
    this(name, size, contents, null, null);
  }

  private Column(
      String name, int size, Contents contents, @Nullable Path source, @Nullable Links links) {
    this.links = links;
    this.name = name;
    this.size = size;
    this.contents = contents;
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
          Contents.ofText(
              row -> all.get(row / PAGE).substring(row % PAGE == 0 ? 0 : end[row - 1], end[row]),
              false));
    }
  }

  /** Copies numbers; NaN is a gap. */
  public static Column of(String name, double... values) {
    double[] copy = values.clone();
    return new Column(
        name,
        copy.length,
        new Contents(
            row -> Typed.spell(copy[row]), row -> copy[row], null, row -> copy[row], false));
  }

  /** Copies text, which may spell numbers, dates or categories; an empty cell is a gap. */
  public static Column of(String name, String... cells) {
    String[] copy = cells.clone();
    return new Column(
        name,
        copy.length,
        Contents.ofText(row -> Objects.requireNonNullElse(copy[row], ""), false));
  }

  /**
   * Values of a type that their source declares, about which nothing is guessed: text stays text,
   * and only null is a gap.
   *
   * <p>A {@link Number} is a number, and so are the seconds of a {@link Duration} or {@link
   * LocalTime}. A {@link LocalDate}, {@link LocalDateTime} or {@link ZonedDateTime} is a date. A
   * {@link String}, {@link Boolean}, {@link UUID} or {@code byte[]} is text.
   *
   * @param example any value of the type. It gives a decimal's scale and an instant's zone; a
   *     time's is one tick of its unit, after midnight or 1970
   * @param values must never change, and threads call it at once
   */
  public static <T> Column declared(
      String name, T example, int size, IntFunction<? extends @Nullable T> values) {
    return new Column(
        name,
        size,
        new Contents(
            row -> Typed.spell(values.apply(row)),
            Typed.isNumber(example) ? row -> Typed.number(values.apply(row)) : null,
            example,
            values,
            true));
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
    return contents.text.apply(row);
  }

  /** The cells by row, if the column was made from numbers. */
  public Optional<IntToDoubleFunction> numbers() {
    return Optional.ofNullable(contents.numbers);
  }

  /** The example that a {@link #declared} column was given. */
  public Optional<Object> example() {
    return Optional.ofNullable(contents.example);
  }

  /** A cell as it was given; none for a declared gap. */
  public Optional<Object> value(int row) {
    return Optional.ofNullable(contents.values.apply(row));
  }

  /** The graph of its rows, if it is from a table that was {@link Table#linked}. */
  public Optional<Links> links() {
    return Optional.ofNullable(links);
  }

  /** This column under another name. */
  public Column named(String other) {
    return new Column(other, size, contents, source, links);
  }

  /** This column, with the text of another, which is how a file spells its values. */
  public Column spelledAs(Column other) {
    return new Column(
        name,
        size,
        new Contents(
            other::text, contents.numbers, contents.example, contents.values, contents.verbatim),
        source,
        links);
  }

  /** It keeps the array. */
  Column select(int[] rows) {
    IntToDoubleFunction all = contents.numbers;
    return new Column(
        name,
        rows.length,
        new Contents(
            row -> text(rows[row]),
            all == null ? null : row -> all.applyAsDouble(rows[row]),
            contents.example,
            row -> contents.values.apply(rows[row]),
            contents.verbatim),
        source,
        links == null ? null : links.select(rows));
  }

  Column from(Path file) {
    return new Column(name, size, contents, file, links);
  }

  Column linked(Links graph) {
    return new Column(name, size, contents, source, graph);
  }

  Optional<Path> source() {
    return Optional.ofNullable(source);
  }

  /** Labels with no gap but the empty one: a folder can be named na. */
  static Column verbatim(String name, int size, IntFunction<String> labels) {
    return new Column(name, size, Contents.ofText(labels, true));
  }

  boolean isVerbatim() {
    return contents.verbatim;
  }
}
