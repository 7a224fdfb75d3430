package dev.dkm.engine;

import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.ProductForm;
import dev.dkm.api.internal.Structure;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Shape;
import dev.dkm.engine.internal.compute.Compute;
import dev.dkm.engine.internal.compute.Multiplier;
import dev.dkm.engine.internal.compute.Panels;
import org.jspecify.annotations.Nullable;

/** A matrix product. One of a matrix with its own transpose computes a triangle, and mirrors it. */
final class Product<A> implements Step<A> {
  /** Multiply-adds below which a second thread costs more than it saves. */
  private static final long PARALLEL_WORK = 1 << 19;

  /** The rows and panels that a thread takes at a time. */
  private static final int TASK_ROWS = 32;

  private static final int TASK_PANELS = 8;

  /** The examples' rows that a sum over them takes at a time. */
  private static final int SUMMED_ROWS = 128;

  private static final int MIRRORED_ROWS = 8;

  private final Node node;
  private final ProductForm form;
  private final boolean symmetric;
  private final int[] in;
  private final int out;
  private final Workers workers;
  private final @Nullable Panels<A> weights;
  private final @Nullable SparseRow<A> sparse;

  /** With {@code streamed} set, a shared right operand is packed ahead of the tiles. */
  Product(Compute<A> compute, Node node, int[] in, int out, boolean streamed, Workers workers) {
    this.node = node;
    this.form = (ProductForm) node.attribute();
    this.symmetric =
        node.input(0).equals(node.input(1))
            && form.transposeLeft() != form.transposeRight()
            && form.needed() == Structure.FULL;
    this.in = in;
    this.out = out;
    this.workers =
        (long) node.input(0).shape().size() * node.shape().columns() < PARALLEL_WORK
            ? Workers.SERIAL
            : workers;
    this.weights = streamed && node.input(1).shape().isShared() ? new Panels<>(compute) : null;
    this.sparse =
        weights != null
                && form.transposeRight()
                && node.input(1).node().structure() == Structure.FULL
                && node.input(1).shape().size() >= SparseRow.FEWEST_ENTRIES
            ? new SparseRow<>(compute, node.input(1).columns(), node.shape().columns())
            : null;
  }

  @Override
  public void prepare(Frame<A> frame) {
    if (weights != null) {
      pack(frame, weights);
    }
    if (sparse != null) {
      sparse.forget();
    }
  }

  @Override
  public void run(Frame<A> frame) {
    int rows = frame.rows(node.shape());
    if (node.input(1).shape().kind() == Shape.Kind.DATA) {
      sumOverData(frame, rows);
    } else if (rows == 1 && sparse != null && sparse.suits(frame.get(in[0]))) {
      sparse.multiply(frame, frame.get(in[0]), frame.get(in[1]), frame.get(out));
    } else {
      Panels<A> right = weights != null ? weights : pack(frame, frame.panels);
      if (workers.count() == 1) {
        left(frame, depth(frame)).block(0, rows, 0, right.count(), right, frame.get(out));
      } else {
        share(frame, rows, right);
      }
    }
    if (symmetric) {
      mirror(frame.compute, frame.get(out), rows);
    }
  }

  /** Copies the lower triangle into the upper. */
  private void mirror(Compute<A> compute, A square, int n) {
    for (int first = 0; first < n; first += MIRRORED_ROWS) {
      int end = Math.min(n, first + MIRRORED_ROWS);
      for (int i = first + 1; i < end; i++) {
        compute.copy(square, i * n + first, 1, square, first * n + i, n, i - first, 1);
      }
      compute.copyTransposed(
          square, end * n + first, n, square, first * n + end, n, end - first, n - end);
    }
  }

  private void sumOverData(Frame<A> frame, int rows) {
    int depth = depth(frame);
    int columns = node.shape().columns();
    Multiplier<A> multiplier = left(frame, SUMMED_ROWS);
    for (int k = 0; k < depth; k += SUMMED_ROWS) {
      int count = Math.min(SUMMED_ROWS, depth - k);
      frame.panels.take(frame.get(in[1]), k * columns, count, columns, Structure.FULL);
      multiplier.multiply(k * rows, rows, 0, count, frame.panels, frame.get(out), 0, k > 0);
    }
  }

  private void share(Frame<A> frame, int rows, Panels<A> right) {
    int across = (right.count() + TASK_PANELS - 1) / TASK_PANELS;
    int down = (rows + TASK_ROWS - 1) / TASK_ROWS;
    workers.forEach(
        across * down,
        (worker, task) -> {
          int row = task % down * TASK_ROWS;
          int panel = task / down * TASK_PANELS;
          left(frame.of(worker), depth(frame))
              .block(
                  row,
                  Math.min(rows, row + TASK_ROWS),
                  panel,
                  Math.min(right.count(), panel + TASK_PANELS),
                  right,
                  frame.get(out));
        });
  }

  private Multiplier<A> left(Frame<A> frame, int depth) {
    Expr left = node.input(0);
    return frame
        .multiplier
        .left(frame.get(in[0]), left.columns(), depth, form.transposeLeft())
        .triangles(
            left.node().structure().transposed(form.transposeLeft()),
            symmetric ? Structure.LOWER : form.needed());
  }

  private int depth(Frame<A> frame) {
    return form.transposeLeft() ? frame.rows(node.input(0).shape()) : node.input(0).columns();
  }

  private Panels<A> pack(Frame<A> frame, Panels<A> panels) {
    Expr right = node.input(1);
    A data = frame.get(in[1]);
    int depth = form.transposeRight() ? right.columns() : right.shape().height();
    int columns = node.shape().columns();
    Structure structure = right.node().structure().transposed(form.transposeRight());
    if (!form.transposeRight()
        && weights == null
        && depth <= TASK_ROWS
        && panels.suitsView(depth, columns)) {
      return panels.view(data, 0, columns, depth, columns, structure);
    }
    panels.resize(depth, columns, structure);
    workers.forEach(
        panels.count(),
        (worker, panel) ->
            panels.pack(panel, 0, depth, data, 0, right.columns(), form.transposeRight()));
    return panels;
  }
}
