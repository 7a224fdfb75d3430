package dev.dkm.network.trace;

import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.SparseMatrix;
import dev.dkm.api.spi.learner.Graph;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.api.spi.learner.Schema;

/** A graph whose nodes are at hand. */
public record GivenGraph(SparseMatrix links, Rows nodes) implements Graph {
  /** One node, on which a finished model is traced for its parameters' sake. */
  static Graph lone(Schema schema) {
    Matrix x = Matrix.filled(1, schema.features().size(), 0);
    return new GivenGraph(
        new SparseMatrix.Builder(1, 1).build(), new MatrixRows(x, x, schema.columns()));
  }
}
