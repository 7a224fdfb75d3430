package dev.dkm.graph;

import com.google.common.base.Suppliers;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.SparseMatrix;
import java.util.List;
import java.util.function.Supplier;

/**
 * The averages over a graph's links. Each node has a loop of its own links' mean weight, so the
 * weights' unit does not matter.
 */
final class Averages {
  private static final LoadingCache<SparseMatrix, Averages> KNOWN =
      CacheBuilder.newBuilder().weakKeys().build(CacheLoader.from(Averages::new));

  /**
   * {@code D^-1/2 (A + I) D^-1/2}, with the degrees out of a node on the left and those into it on
   * the right.
   */
  final SparseMatrix smooth;

  private final Supplier<SparseMatrix> squared;
  private final Supplier<SparseMatrix> eitherWay;

  private Averages(SparseMatrix links) {
    int n = links.rows();
    double[] sums = links.rowSums();
    double[] back = links.transpose().rowSums();
    SparseMatrix.Builder all = new SparseMatrix.Builder(n, n).add(links);
    for (int node = 0; node < n; node++) {
      int count = degree(links, node) + degree(links.transpose(), node);
      double loop = count == 0 ? 1 : (sums[node] + back[node]) / count;
      all.add(node, node, loop);
      sums[node] += loop;
      back[node] += loop;
    }
    smooth = all.build().map((from, to, weight) -> weight / Math.sqrt(sums[from] * back[to]));
    squared = Suppliers.memoize(() -> smooth.map((from, to, weight) -> weight * weight));
    eitherWay =
        Suppliers.memoize(
            () ->
                new SparseMatrix.Builder(n, n)
                    .add(smooth)
                    .add(smooth.transpose())
                    .build()
                    .map((from, to, weight) -> weight / 2));
  }

  static Averages of(SparseMatrix links) {
    return KNOWN.getUnchecked(links);
  }

  static int degree(SparseMatrix links, int node) {
    return links.start(node + 1) - links.start(node);
  }

  /** A matrix, and if links have a direction its transpose too. */
  static List<SparseMatrix> sides(SparseMatrix matrix, boolean directed) {
    return directed ? List.of(matrix, matrix.transpose()) : List.of(matrix);
  }

  /** The neighbours' weighted mean, which is 0 where there are none. */
  static SparseMatrix mean(SparseMatrix links) {
    double[] sums = links.rowSums();
    return links.map((from, to, weight) -> weight / sums[from]);
  }

  /** The squares of {@link #smooth}'s entries. */
  SparseMatrix squared() {
    return squared.get();
  }

  /** Some values after two steps of smoothing, whichever way the links lead. */
  Expr twice(Expr values) {
    return Matrices.product(eitherWay.get(), Matrices.product(eitherWay.get(), values));
  }
}
