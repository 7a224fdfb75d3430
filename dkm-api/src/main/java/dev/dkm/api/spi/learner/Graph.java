package dev.dkm.api.spi.learner;

import dev.dkm.api.math.SparseMatrix;

/** The graph that some {@link Rows} are nodes of. */
public interface Graph {
  /**
   * The weight of the link from each node to each other. It is the same object whenever the graph
   * is the same.
   */
  SparseMatrix links();

  /** All nodes, without their targets. */
  Rows nodes();
}
