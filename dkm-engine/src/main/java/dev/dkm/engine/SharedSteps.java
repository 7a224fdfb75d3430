package dev.dkm.engine;

import dev.dkm.api.internal.Node;
import dev.dkm.api.math.SparseMatrix;
import dev.dkm.engine.internal.compute.Compute;
import dev.dkm.engine.internal.compute.Computes;
import dev.dkm.engine.internal.compute.SparseLine;
import dev.dkm.engine.linalg.Factoriser;

/** The operations on shared matrices, apart from loops. */
final class SharedSteps implements StepSequence.Operations<double[]> {

  /** The rows of a sparse product that a thread takes at a time. */
  private static final int SPARSE_ROWS = 512;

  private final Compute<double[]> compute = Computes.float64();
  private final Backend backend;

  SharedSteps(Backend backend) {
    this.backend = backend;
  }

  @Override
  public Step<double[]> step(Node node, int[] in, int out) {
    int rows = node.shape().height();
    int n = node.input(0).columns();
    return switch (node.op()) {
      case PRODUCT -> new Product<>(compute, node, in, out, false, backend.workers());
      case SPARSE_PRODUCT ->
          frame ->
              backend
                  .workers()
                  .forEach(
                      (rows + SPARSE_ROWS - 1) / SPARSE_ROWS,
                      (worker, task) ->
                          SparseLine.multiply(
                              ((SparseMatrix) node.attribute()).entries(),
                              frame.get(in[0]),
                              n,
                              frame.get(out),
                              task * SPARSE_ROWS,
                              Math.min(rows, (task + 1) * SPARSE_ROWS)));
      case TRANSPOSE ->
          frame ->
              compute.copyTransposed(
                  frame.get(in[0]),
                  0,
                  n,
                  frame.get(out),
                  0,
                  node.shape().columns(),
                  rows,
                  node.shape().columns());
      case RESHAPE ->
          frame -> System.arraycopy(frame.get(in[0]), 0, frame.get(out), 0, node.shape().size());
      case DIAGONAL ->
          frame -> compute.copy(frame.get(in[0]), 0, n + 1, frame.get(out), 0, 1, n, 1);
      case ADD_DIAGONAL ->
          frame -> {
            System.arraycopy(frame.get(in[0]), 0, frame.get(out), 0, n * n);
            for (int i = 0; i < n; i++) {
              frame.get(out)[i * n + i] += frame.get(in[1])[i];
            }
          };
      case TRIANGLE ->
          frame ->
              Factoriser.triangle(
                  frame.get(in[0]), frame.get(out), n, node.structure(), (Double) node.attribute());
      case CHOLESKY ->
          frame ->
              backend
                  .factoriser()
                  .cholesky(frame.get(in[0]), frame.get(out), n, node.attribute().toString());
      case INVERT_LOWER ->
          frame -> backend.factoriser().invertLower(frame.get(in[0]), frame.get(out), n);
      case EIGEN -> frame -> Factoriser.eigen(frame.get(in[0]), frame.get(out), n);
      default -> DataSteps.of(compute, node, in, out);
    };
  }
}
