package dev.dkm.engine;

import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.ProductForm;
import dev.dkm.api.internal.Structure;
import dev.dkm.api.math.Expr;
import dev.dkm.engine.internal.compute.Compute;
import dev.dkm.engine.internal.compute.Multiplier;
import dev.dkm.engine.internal.compute.Panels;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A matrix product, in blocks of rows. */
final class Product<A> implements Step<A> {
  /** Rows in a block when there are too few to share out evenly otherwise. */
  private static final int SMALL_BLOCK = 35;

  private final Node node;
  private final ProductForm form;
  private final int[] in;
  private final int out;
  private final @Nullable Panels<A> weights;

  /** With {@code streamed} set, a shared right operand is packed ahead of the tiles. */
  Product(Compute<A> compute, Node node, int[] in, int out, boolean streamed) {
    this.node = node;
    this.form = (ProductForm) node.attribute();
    this.in = in;
    this.out = out;
    this.weights = streamed && node.input(1).shape().isShared() ? new Panels<>(compute) : null;
  }

  @Override
  public void prepare(Frame<A> frame) {
    if (weights != null) {
      pack(frame, weights);
    }
  }

  @Override
  public void run(Frame<A> frame) {
    Panels<A> right = weights != null ? weights : pack(frame, frame.panels);
    for (int first = 0; first < frame.rows(node.shape()); first += Multiplier.ROW_BLOCK) {
      block(frame, frame.multiplier, right, first, Multiplier.ROW_BLOCK);
    }
  }

  /** Shares the blocks between threads, each with its own multiplier. */
  void run(Frame<A> frame, Workers workers, List<Multiplier<A>> multipliers) {
    Panels<A> right = pack(frame, frame.panels);
    int rows = frame.rows(node.shape());
    int size = rows > 4 * Multiplier.ROW_BLOCK ? Multiplier.ROW_BLOCK : SMALL_BLOCK;
    workers.forEach(
        (rows + size - 1) / size,
        (worker, block) -> block(frame, multipliers.get(worker), right, block * size, size));
  }

  private void block(
      Frame<A> frame, Multiplier<A> multiplier, Panels<A> right, int first, int size) {
    int rows = frame.rows(node.shape());
    Structure left = node.input(0).node().structure().transposed(form.transposeLeft());
    multiplier.product(
        frame.get(in[0]),
        form.transposeLeft(),
        left,
        rows,
        first,
        Math.min(size, rows - first),
        right,
        frame.get(out),
        form.needed());
  }

  private Panels<A> pack(Frame<A> frame, Panels<A> panels) {
    Expr right = node.input(1);
    Structure structure = right.node().structure();
    if (!form.transposeRight()) {
      return panels.take(
          frame.get(in[1]), 0, frame.rows(right.shape()), right.columns(), structure);
    }
    panels
        .resize(right.columns(), node.shape().columns(), structure.transposed(true))
        .pack(0, right.columns(), frame.get(in[1]), 0, right.columns(), true);
    return panels;
  }
}
