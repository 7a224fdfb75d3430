package dev.dkm.api.data;

import dev.dkm.api.math.SparseMatrix;
import java.util.function.IntUnaryOperator;

/**
 * The graph that some rows are nodes of.
 *
 * @param nodes all of them, as they were when they were linked
 * @param weights of the link from each node to each other; symmetric unless links have a direction
 * @param places each row's place among the nodes
 */
public record Links(Table nodes, SparseMatrix weights, IntUnaryOperator places) {
  Links select(int[] rows) {
    return new Links(nodes, weights, row -> places.applyAsInt(rows[row]));
  }
}
