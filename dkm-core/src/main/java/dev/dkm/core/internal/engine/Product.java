package dev.dkm.core.internal.engine;

import dev.dkm.core.internal.compute.Compute;
import dev.dkm.api.math.Expr;
import java.util.List;
import dev.dkm.core.internal.compute.Multiplier;
import dev.dkm.api.internal.Node;
import org.jspecify.annotations.Nullable;
import dev.dkm.core.internal.compute.Panels;
import dev.dkm.api.internal.ProductForm;
import dev.dkm.api.internal.Structure;
/** A matrix product, in blocks of rows. */
final class Product<A> implements Step<A> {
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
    if (weights != null) { pack(frame, weights); }
  }

  @Override
  public void run(Frame<A> frame) {
    Panels<A> right = weights != null ? weights : pack(frame, frame.panels);
    for (int block = 0; block < blocks(frame); block++) { block(frame, frame.multiplier, right, block); }
  }

  /** Shares the blocks between threads, each with its own multiplier. */
  void run(Frame<A> frame, Workers workers, List<Multiplier<A>> multipliers) {
    Panels<A> right = pack(frame, frame.panels);
    workers.forEach(blocks(frame), (worker, block) -> block(frame, multipliers.get(worker), right, block));
  }

  private int blocks(Frame<A> frame) { return (frame.rows(node.shape()) + Multiplier.ROW_BLOCK - 1) / Multiplier.ROW_BLOCK; }

  private void block(Frame<A> frame, Multiplier<A> multiplier, Panels<A> right, int block) {
    Structure left = node.input(0).node().structure().transposed(form.transposeLeft());
    multiplier.product(frame.get(in[0]), form.transposeLeft(), left, frame.rows(node.shape()), block, right, frame.get(out), form.needed());
  }

  private Panels<A> pack(Frame<A> frame, Panels<A> panels) {
    Expr right = node.input(1);
    int depth = form.transposeRight() ? right.columns() : frame.rows(right.shape());
    panels.resize(depth, node.shape().columns(), right.node().structure().transposed(form.transposeRight()))
        .pack(0, depth, frame.get(in[1]), 0, right.columns(), form.transposeRight());
    return panels;
  }
}
