package dev.dkm.network;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.learner.Network;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.engine.Pass;
import dev.dkm.engine.Program;
import dev.dkm.engine.SymmetricBlocks;
import dev.dkm.engine.Workers;
import dev.dkm.engine.graph.Graphs;
import dev.dkm.engine.linalg.Factoriser;
import dev.dkm.network.trace.Architecture;
import dev.dkm.network.trace.Batch;
import dev.dkm.network.trace.Leaf;
import dev.dkm.network.trace.Trace;
import dev.dkm.network.trace.Weights;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;

/** A network's top kernel between some rows, plus other entries, a few columns at a time. */
final class KernelStrips implements SymmetricBlocks.Strips {
  private final Architecture architecture;
  private final Map<String, Matrix> weights;
  private final Rows rows;
  private final Matrix.Entries added;

  /** Compiling takes as long as a strip does, so each thread goes on with what it has. */
  private final Queue<Compiled> idle = new ConcurrentLinkedQueue<>();

  /**
   * The kernel with the rows that its weights hold.
   *
   * @param reusable whether it holds nothing that was worked out from those rows
   */
  private record Compiled(int width, Weights values, Supplier<Pass<?>> pass, boolean reusable) {}

  KernelStrips(
      Architecture architecture, Map<String, Matrix> weights, Rows rows, Matrix.Entries added) {
    this.architecture = architecture;
    this.weights = weights;
    this.rows = rows;
    this.added = added;
  }

  @Override
  public double[] of(int from, int to) {
    Matrix first = rows.slice(from, to).features();
    Compiled own = idle.poll();
    if (own == null || own.width != to - from) {
      own = compile(first);
    }
    own.values.values().put(Network.ROWS, first);
    List<double[]> blocks =
        own.pass.get().rows(Batch.of(rows.slice(from, rows.size())), Workers.SERIAL);
    if (own.reusable) {
      idle.add(own);
    }
    double[] strip = blocks.get(0);
    for (int i = 0; i < to - from; i++) {
      strip[i * (to - from + 1)] = blocks.get(1)[i];
    }
    for (int i = from; i < rows.size(); i++) {
      add(strip, i, from, to);
    }
    return strip;
  }

  private void add(double[] strip, int row, int from, int to) {
    for (int j = from, at = (row - from) * (to - from); j < to; j++) {
      strip[at++] += added.at(row, j);
    }
  }

  private Compiled compile(Matrix first) {
    Weights values = new Weights(weights, null);
    values.values().put(Network.ROWS, first);
    Trace trace = new Trace(architecture, values, Trace.Mode.PREDICT, true);
    List<Expr> roots = trace.ready(List.of(trace.top().ti(), trace.top().t()));
    return new Compiled(
        first.rows(),
        values,
        // Narrow rows take the usual tile, which any batch but one row has.
        Program.preparing(
            roots, architecture.backend(2, Workers.SERIAL, Factoriser.plain()), values::write),
        !values.wereRead()
            && Graphs.order(roots).stream()
                .map(expr -> expr.node().attribute())
                .noneMatch(leaf -> leaf instanceof Leaf.Computed || leaf instanceof Leaf.Lazy));
  }
}
