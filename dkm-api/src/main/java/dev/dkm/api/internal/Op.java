package dev.dkm.api.internal;

/** The operations of an expression graph. Shared with the engine; not part of the public API. */
public enum Op {
  /** A leaf that the engine fills in. Attribute: a key that tells it from other leaves. */
  INPUT(false),
  /** Attribute: a {@code Double}, for every entry, or a {@code Matrix}. */
  CONSTANT(false),
  /** Inputs: a value, then pairs of a variable and the value's derivative by it. */
  STATED(false),
  ADD(true),
  SUBTRACT(true),
  MULTIPLY(true),
  DIVIDE(true),
  MAX(true),
  GREATER(true),
  SQRT(true),
  EXP(true),
  LOG(true),
  ACOS(true),
  SIN(true),
  COS(true),
  LOG_GAMMA(true),
  DIGAMMA(true),
  /** Attribute: {@link Bounds}. */
  CLAMP(true),
  /** The second input where the first is strictly inside the {@link Bounds}, and 0 elsewhere. */
  GATE(true),
  /** Repeats its input to fill the node's shape. */
  BROADCAST(true),
  /** Sums its input down to the node's shape; the adjoint of BROADCAST. */
  SUM(false),
  ROW_MAX(false),
  /** Attribute: a {@link ProductForm}. */
  PRODUCT(false),

  /** Attribute: the {@link dev.dkm.api.math.SparseMatrix} on the left. */
  SPARSE_PRODUCT(false),
  /** {@link dev.dkm.api.math.Matrices#congruence}, which is lowered to products. */
  CONGRUENCE(false),
  TRANSPOSE(false),
  RESHAPE(false),
  /** Attribute: a list of the input's column for each of the result's. */
  GATHER(false),
  /**
   * The adjoint of GATHER. Attribute: a list of the result's column that each of the input's adds
   * to.
   */
  SCATTER(false),

  /** Each example's row, at its place in the batch among the rows of a shared matrix. */
  STACK(false),
  /** The adjoint of STACK. */
  UNSTACK(false),
  DIAGONAL(false),
  ADD_DIAGONAL(false),
  /** Keeps the triangle that the node's structure names. Attribute: the diagonal's weight. */
  TRIANGLE(false),
  /** Attribute: the place to name if it fails. */
  CHOLESKY(false),
  INVERT_LOWER(false),
  /** One row of rising eigenvalues, then a row for each eigenvector. */
  EIGEN(false),
  /** This and the next four have a {@link Window} as their attribute. */
  CONVOLVE(false),
  CONVOLVE_INPUT_GRADIENT(false),
  CONVOLVE_FILTER_GRADIENT(false),
  WINDOW_MEAN(false),
  WINDOW_MEAN_GRADIENT(false),
  /** This and the next have the side of a square as their attribute. */
  MAX_POOL(false),
  /** Inputs: the image, its maxima, and the gradient by those. */
  MAX_POOL_GRADIENT(false),
  /** Attribute: the stride. */
  PATCHES(false),
  /** Sums over each example's positions; the adjoint of SPREAD. */
  POOL(false),
  SPREAD(false);

  private final boolean entrywise;

  Op(boolean entrywise) {
    this.entrywise = entrywise;
  }

  /** Whether each entry of the result depends only on the matching entries of the inputs. */
  public boolean isEntrywise() {
    return entrywise;
  }
}
