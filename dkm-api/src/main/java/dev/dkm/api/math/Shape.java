package dev.dkm.api.math;

import dev.dkm.api.InputException;
import org.jspecify.annotations.Nullable;

/**
 * The shape of an {@link Expr}. A shared matrix is {@code height} by {@code columns}. A data matrix
 * has a row for each of an example's {@code height * width} positions; a table's row has one.
 */
public record Shape(Kind kind, int height, int width, int columns) {
  /** One number, the same for all examples. */
  public static final Shape SCALAR = shared(1, 1);

  /** What a value varies with. */
  public enum Kind {
    /** Nothing: it is computed once a step, in float64. */
    SHARED,
    /** The group of examples that is streamed together. */
    GROUP,
    /** The example. */
    DATA
  }

  /** A matrix that all examples share. */
  public static Shape shared(int rows, int columns) {
    return new Shape(Kind.SHARED, rows, 1, columns);
  }

  /** One row for each example. */
  public static Shape row(int columns) {
    return image(1, 1, columns);
  }

  /** One row for each position of each example. */
  public static Shape image(int height, int width, int columns) {
    return new Shape(Kind.DATA, height, width, columns);
  }

  /** This shape with another number of columns. */
  public Shape withColumns(int count) {
    return new Shape(kind, height, width, count);
  }

  /** Whether the value varies with neither example nor group. */
  public boolean isShared() {
    return kind == Kind.SHARED;
  }

  /** The number of entries, which for data is per example. */
  public int size() {
    return Math.multiplyExact(height * width, columns);
  }

  /** The shape of an entrywise operation on this and {@code other}. */
  Shape broadcast(Shape other) {
    boolean sameRows = withColumns(1).equals(other.withColumns(1));
    if (!(sameRows || isOneRow() || other.isOneRow())
        || !(columns == other.columns || columns == 1 || other.columns == 1)) {
      throw new InputException(
          "Shapes %s and %s do not match; make each dimension equal, or 1.", this, other);
    }
    Shape rows = isOneRow() && (!other.isOneRow() || other.kind == Kind.GROUP) ? other : this;
    if (!rows.isOneRow() && rows.isShared() && (!isShared() || !other.isShared())) {
      throw new InputException(
          "Shapes %s and %s do not match; a group's value scales data only.", this, other);
    }
    return rows.withColumns(Math.max(columns, other.columns));
  }

  private boolean isOneRow() {
    return kind != Kind.DATA && height == 1;
  }

  // Spelled out, since linking a record's own methods takes milliseconds at every start.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Shape that
        && kind == that.kind
        && height == that.height
        && width == that.width
        && columns == that.columns;
  }

  @Override
  public int hashCode() {
    return ((kind.name().hashCode() * 31 + height) * 31 + width) * 31 + columns;
  }

  @Override
  public String toString() {
    return switch (kind) {
      case SHARED -> "[" + height + ", " + columns + "]";
      case GROUP -> "[group, " + columns + "]";
      case DATA ->
          "[rows, " + (height * width == 1 ? "" : height + ", " + width + ", ") + columns + "]";
    };
  }
}
