package dev.dkm.api.internal;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Shape;
import java.util.List;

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

  public Expr input(int index) {
    return inputs.get(index);
  }

  /** The same operation on other inputs. */
  public Node withInputs(List<Expr> others) {
    return new Node(op, shape, structure, List.copyOf(others), attribute);
  }
}
