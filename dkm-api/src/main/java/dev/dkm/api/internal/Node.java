package dev.dkm.api.internal;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Shape;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What an {@link Expr} computes. Equal nodes give equal values. */
public record Node(Op op, Shape shape, Structure structure, List<Expr> inputs, Object attribute) {
  /** An expression with no triangular structure and no attribute. */
  public static Expr of(Op op, Shape shape, Expr... inputs) {
    return with(op, shape, "", inputs);
  }

  /** An expression with no triangular structure. */
  public static Expr with(Op op, Shape shape, Object attribute, Expr... inputs) {
    return new Expr(new Node(op, shape, Structure.FULL, List.of(inputs), attribute));
  }

  /** Sums {@code value} down to a shape that broadcasts to its own. */
  public static Expr sumTo(Expr value, Shape shape) {
    return value.shape().equals(shape) ? value : of(Op.SUM, shape, value);
  }

  /** Some columns of {@code value}, in any order and any number of times. */
  public static Expr gather(Expr value, List<Integer> columns) {
    return isIdentity(columns, value.columns())
        ? value
        : with(Op.GATHER, value.shape().withColumns(columns.size()), columns, value);
  }

  /** Adds each column of {@code value} to its place among {@code count} columns. */
  public static Expr scatter(Expr value, List<Integer> places, int count) {
    return isIdentity(places, count)
        ? value
        : with(Op.SCATTER, value.shape().withColumns(count), places, value);
  }

  private static boolean isIdentity(List<Integer> columns, int count) {
    return columns.size() == count && IntStream.range(0, count).allMatch(j -> columns.get(j) == j);
  }

  /** A triangle of {@code value}, with the diagonal multiplied by a weight. */
  public static Expr triangle(Expr value, Structure part, double diagonalWeight) {
    return new Expr(new Node(Op.TRIANGLE, value.shape(), part, List.of(value), diagonalWeight));
  }

  /** A product with transposes folded in. Entries outside {@code form.needed()} are undefined. */
  public static Expr product(Expr left, Expr right, ProductForm form) {
    boolean flipLeft = form.transposeLeft();
    boolean flipRight = form.transposeRight();
    if (left.node().op == Op.TRANSPOSE) {
      return product(
          left.node().input(0), right, new ProductForm(!flipLeft, flipRight, form.needed()));
    }
    if (right.node().op == Op.TRANSPOSE) {
      return product(
          left, right.node().input(0), new ProductForm(flipLeft, !flipRight, form.needed()));
    }
    Shape a = left.shape();
    int columns = flipRight ? right.shape().height() : right.columns();
    Shape shape = flipLeft ? Shape.shared(a.columns(), columns) : a.withColumns(columns);
    Structure structure = left.node().structure.transposed(flipLeft);
    if (structure != right.node().structure.transposed(flipRight)
        || form.needed() != Structure.FULL) {
      structure = Structure.FULL;
    }
    return new Expr(new Node(Op.PRODUCT, shape, structure, List.of(left, right), form));
  }

  /** The attribute of a gather or a scatter. */
  public List<Integer> columns() {
    return ((List<?>) attribute).stream().map(Integer.class::cast).toList();
  }

  public Expr input(int index) {
    return inputs.get(index);
  }

  /** The same operation on other inputs. */
  public Node withInputs(List<Expr> others) {
    return new Node(op, shape, structure, List.copyOf(others), attribute);
  }

  // Spelled out, as Shape's are.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Node that
        && op == that.op
        && shape.equals(that.shape)
        && structure == that.structure
        && inputs.equals(that.inputs)
        && attribute.equals(that.attribute);
  }

  @Override
  public int hashCode() {
    return (op.name().hashCode() * 31 + shape.hashCode()) * 31
        + inputs.hashCode()
        + (inputs.isEmpty() ? attribute.hashCode() : 0);
  }
}
