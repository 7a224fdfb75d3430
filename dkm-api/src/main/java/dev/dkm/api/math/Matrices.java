package dev.dkm.api.math;

import dev.dkm.api.InputException;
import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Op;
import dev.dkm.api.internal.ProductForm;
import dev.dkm.api.internal.Structure;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** Differentiable operations on whole matrices. Triangular structure is tracked and exploited. */
public final class Matrices {
  private Matrices() {}

  /** {@code left * right}, where {@code right} is shared and {@code left} is shared or data. */
  public static Expr product(Expr left, Expr right) {
    if (!right.shape().isShared() || left.columns() != right.shape().height()) {
      throw new InputException(
          "Cannot multiply %s by %s; the right side must be shared, with %d rows.",
          left.shape(), right.shape(), left.columns());
    }
    return Node.product(left, right, new ProductForm(false, false, Structure.FULL));
  }

  /**
   * A constant sparse matrix times a shared one. To mix examples, {@code LayerContext} has {@code
   * gather} for before and {@code scatter} for after.
   */
  public static Expr product(SparseMatrix left, Expr right) {
    if (left.columns() != shared(right).shape().height()) {
      throw new InputException(
          "Cannot multiply a sparse matrix of %d columns by %s; give that as many rows.",
          left.columns(), right.shape());
    }
    return Node.with(Op.SPARSE_PRODUCT, Shape.shared(left.rows(), right.columns()), left, right);
  }

  /** {@code a * a'} for a shared matrix. */
  public static Expr outer(Expr a) {
    return product(a, transpose(a));
  }

  /**
   * {@code C * K * C'} for a shared, symmetric K. A wider C is read as blocks side by side, and
   * their terms are summed. It takes a third less work than the two products.
   */
  public static Expr congruence(Expr c, Expr k) {
    if (shared(c).columns() % square(k).columns() != 0) {
      throw new InputException(
          "Cannot transform %s by %s; its columns must be a multiple of %d.",
          k.shape(), c.shape(), k.columns());
    }
    return Node.of(Op.CONGRUENCE, Shape.shared(c.shape().height(), c.shape().height()), c, k);
  }

  /** The transpose of a shared matrix. */
  public static Expr transpose(Expr a) {
    Node node = shared(a).node();
    if (node.op() == Op.TRANSPOSE) {
      return node.input(0);
    }
    Shape shape = Shape.shared(a.columns(), a.shape().height());
    return new Expr(
        new Node(Op.TRANSPOSE, shape, node.structure().transposed(true), List.of(a), ""));
  }

  /** The same entries, row by row, in another shape. For data it reshapes each example. */
  public static Expr reshape(Expr a, Shape shape) {
    if (shape.kind() != a.shape().kind() || shape.size() != a.shape().size()) {
      throw new InputException(
          "Cannot reshape %s to %s; keep the number of entries.", a.shape(), shape);
    }
    return shape.equals(a.shape()) ? a : Node.of(Op.RESHAPE, shape, a);
  }

  /** One column. */
  public static Expr column(Expr a, int index) {
    Objects.checkIndex(index, a.columns());
    return a.columns() == 1
        ? a
        : product(a, Expr.of(Matrix.of(a.columns(), 1, (i, j) -> i == index ? 1 : 0)));
  }

  /** Some columns, in any order and any number of times. */
  public static Expr columns(Expr a, List<Integer> indices) {
    indices.forEach(index -> Objects.checkIndex(index, a.columns()));
    return Node.gather(a, List.copyOf(indices));
  }

  /** So many columns, of which each is the sum of those that have it as their place. */
  public static Expr sumColumns(Expr a, List<Integer> places, int count) {
    if (places.size() != a.columns()) {
      throw new InputException(
          "There are %d places for %s; give one for each column.", places.size(), a.shape());
    }
    places.forEach(place -> Objects.checkIndex(place, count));
    return Node.scatter(a, List.copyOf(places), count);
  }

  /** The diagonal, as a column. */
  public static Expr diagonal(Expr a) {
    return Node.of(Op.DIAGONAL, square(a).shape().withColumns(1), a);
  }

  /** {@code a} with a scalar or a column added to its diagonal. */
  public static Expr addDiagonal(Expr a, Expr amount) {
    Expr column = amount.broadcastTo(square(a).shape().withColumns(1));
    return new Expr(
        new Node(Op.ADD_DIAGONAL, a.shape(), a.node().structure(), List.of(a, column), ""));
  }

  /** The lower triangle of a square matrix. Products with it skip the zeros. */
  public static Expr lower(Expr a) {
    return Node.triangle(square(a), Structure.LOWER, 1);
  }

  /**
   * A lower-triangular matrix with a positive diagonal, from an unconstrained square one: the
   * entries below the diagonal are scaled and the diagonal is exponentiated. Zero gives I.
   */
  public static Expr positiveLower(Expr raw, double scale) {
    return addDiagonal(
        Node.triangle(square(raw).times(scale), Structure.LOWER, 0), diagonal(raw).exp());
  }

  /**
   * The lower-triangular L with {@code L * L' = a}. If that fails, the engine adds up to 1e-4 of
   * the mean diagonal as jitter, and reports it.
   */
  public static Expr cholesky(Expr a) {
    return factor(Op.CHOLESKY, a);
  }

  /** The inverse of a lower-triangular matrix. Multiply by it to solve. */
  public static Expr invertLower(Expr a) {
    return factor(Op.INVERT_LOWER, a);
  }

  /** The log-determinant of a triangular matrix with a positive diagonal. */
  public static Expr logDeterminant(Expr triangular) {
    return Sums.total(diagonal(triangular).log());
  }

  /**
   * {@code V * f(D) * V'} for a symmetric {@code a = V * D * V'}. It has no derivative, so it
   * serves for initialising.
   */
  public static Expr mapEigenvalues(Expr a, UnaryOperator<Expr> f) {
    Expr both = eigen(a);
    Expr vectors = rows(both, 1, a.columns());
    return product(transpose(vectors).times(f.apply(rows(both, 0, 1))), vectors);
  }

  /**
   * A symmetric matrix's eigenvectors of the largest eigenvalues, a row each. It has no derivative
   * either.
   */
  public static Expr eigenvectors(Expr a, int count) {
    Objects.checkFromIndexSize(0, count, a.columns());
    return rows(eigen(a), 1 + a.columns() - count, count);
  }

  private static Expr eigen(Expr a) {
    return Node.of(Op.EIGEN, Shape.shared(square(a).columns() + 1, a.columns()), a);
  }

  private static Expr rows(Expr a, int first, int count) {
    return product(
        Expr.of(Matrix.of(count, a.shape().height(), (i, j) -> j == first + i ? 1 : 0)), a);
  }

  private static Expr factor(Op op, Expr a) {
    return new Expr(new Node(op, square(a).shape(), Structure.LOWER, List.of(a), ""));
  }

  private static Expr shared(Expr a) {
    if (!a.shape().isShared()) {
      throw new InputException(
          "Expected a shared matrix, not %s; sum over the data first.", a.shape());
    }
    return a;
  }

  private static Expr square(Expr a) {
    if (shared(a).shape().height() != a.columns()) {
      throw new InputException("Expected a square matrix, not %s.", a.shape());
    }
    return a;
  }
}
