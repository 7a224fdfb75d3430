package dev.dkm.api.math;

import dev.dkm.api.InputException;
import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Op;
import dev.dkm.api.internal.ProductForm;
import dev.dkm.api.internal.Structure;

/** Differentiable sums and means. A sum over data runs over the whole batch, and is shared. */
public final class Sums {
  private Sums() {}

  /** Each row's sum, as a column. */
  public static Expr perRow(Expr a) {
    return Node.sumTo(a, a.shape().withColumns(1));
  }

  /** Each row's sum of squares, as a column. */
  public static Expr squaresPerRow(Expr a) {
    return perRow(a.square());
  }

  /** Each row's {@code log(sum(exp(x)))}, without overflow. */
  public static Expr logSumExpPerRow(Expr a) {
    Expr shift = Node.of(Op.ROW_MAX, a.shape().withColumns(1), a);
    return perRow(a.minus(shift).exp()).log().plus(shift);
  }

  /** The sum of all entries. */
  public static Expr total(Expr a) {
    return Node.sumTo(a, Shape.SCALAR);
  }

  /** Each column's mean, as a shared row. */
  public static Expr columnMeans(Expr a) {
    return Node.sumTo(a, Shape.shared(1, a.columns())).div(rows(a));
  }

  /** The number of rows; for data, the number of positions in the batch. */
  public static Expr rows(Expr a) {
    return total(ones(a));
  }

  /** {@code a' * b}, summed over all rows. */
  public static Expr cross(Expr a, Expr b) {
    if (!a.shape().withColumns(1).equals(b.shape().withColumns(1))) {
      throw new InputException(
          "Shapes %s and %s do not match; give both the same rows.", a.shape(), b.shape());
    }
    return Node.product(a, b, new ProductForm(true, false, Structure.FULL));
  }

  /**
   * Each column's mean over a group of examples: 16 images, or a tile of table rows. A prediction
   * must not depend on its neighbours, so this is for training only.
   */
  public static Expr groupMeans(Expr a) {
    Shape group = new Shape(Shape.Kind.GROUP, 1, 1, a.columns());
    return Node.sumTo(Windows.data(a), group).div(Node.sumTo(ones(a), group.withColumns(1)));
  }

  private static Expr ones(Expr a) {
    return Expr.of(1).broadcastTo(a.shape().withColumns(1));
  }
}
