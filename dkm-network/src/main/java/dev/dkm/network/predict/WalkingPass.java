package dev.dkm.network.predict;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.primitives.Doubles;
import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Op;
import dev.dkm.api.internal.ProductForm;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.api.spi.learner.RowsView;
import dev.dkm.api.spi.learner.Walk;
import dev.dkm.engine.Backend;
import dev.dkm.engine.Feed;
import dev.dkm.engine.Pass;
import dev.dkm.engine.Workers;
import dev.dkm.engine.graph.Graphs;
import dev.dkm.engine.graph.Separable;
import dev.dkm.engine.graph.Simplifier;
import dev.dkm.network.trace.Batch;
import dev.dkm.network.trace.Leaf;
import dev.dkm.network.trace.Trace;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Predicts the rows of a {@link Walk}. A network's first products and sums run over values that
 * each come from one feature, so a step changes only a few of their terms. They are carried along,
 * and the rest of the network runs as usual.
 */
final class WalkingPass {
  /** The rows whose sums are held at once. */
  private static final int CHUNK = 160;

  private final List<Expr> sums;

  /** For each sum, the feature behind each term, and the weights with a row for each. */
  private final List<int[]> owners;

  private final List<Matrix> weights;
  private final Pass<?> terms;
  private final Pass<?> rest;

  /** Some rows of a walk, with each sum's value in each. */
  private static final class Chunk extends RowsView {
    final List<double[][]> sums;

    Chunk(Rows rows, List<double[][]> sums) {
      super(rows);
      this.sums = sums;
    }
  }

  WalkingPass(Trace trace, List<Expr> results, Workers workers) {
    List<Expr> roots = Simplifier.lower(trace.ready(results));
    Map<Expr, int[]> separable =
        Separable.in(roots, expr -> expr.node().attribute() == Leaf.Data.FEATURES);
    sums =
        Graphs.order(roots).stream()
            .filter(
                expr ->
                    (expr.node().op() == Op.PRODUCT || expr.node().op() == Op.SUM)
                        && separable.containsKey(expr.node().input(0)))
            .toList();
    List<Expr> inputs = sums.stream().map(sum -> sum.node().input(0)).toList();
    owners = inputs.stream().map(input -> Graphs.at(separable, input)).toList();
    weights =
        sums.isEmpty()
            ? List.of()
            : trace
                .weights()
                .evaluate(
                    sums.stream().map(WalkingPass::weights).toList(), Feed.EMPTY, Backend.serial());
    terms = trace.prepare(inputs, workers);
    rest =
        trace.prepare(
            Graphs.rewrite(
                roots,
                (old, node) -> sums.contains(old) ? carried(sums.indexOf(old)) : new Expr(node)),
            workers);
  }

  /** As {@link Pass#rows}. */
  List<double[]> rows(Walk walk) {
    List<double[]> ends = terms.rows(Batch.of(walk.select(0, walk.size() - 1)), Workers.SERIAL);
    List<Iterator<double[]>> along =
        IntStream.range(0, sums.size())
            .mapToObj(s -> along(walk, owners.get(s), ends.get(s), weights.get(s)))
            .toList();
    List<List<double[]>> parts = new ArrayList<>();
    for (int first = 0; first < walk.size(); first += CHUNK) {
      Rows rows = walk.slice(first, first + CHUNK);
      parts.add(
          rest.rows(
              Batch.of(
                  new Chunk(
                      rows,
                      along.stream()
                          .map(
                              sum ->
                                  Stream.generate(sum::next)
                                      .limit(rows.size())
                                      .toArray(double[][]::new))
                          .toList())),
              Workers.SERIAL));
    }
    return IntStream.range(0, parts.get(0).size())
        .mapToObj(
            i -> Doubles.concat(parts.stream().map(part -> part.get(i)).toArray(double[][]::new)))
        .toList();
  }

  /** One sum in each row, given its terms in the first row and then in the last. */
  private static Iterator<double[]> along(Walk walk, int[] owners, double[] ends, Matrix weights) {
    ListMultimap<Integer, Integer> changing =
        Multimaps.index(
            IntStream.range(0, owners.length)
                .filter(k -> ends[k] != ends[owners.length + k])
                .boxed()
                .iterator(),
            k -> walk.turn(owners[k]));
    double[] sum = new double[weights.columns()];
    IntStream.range(0, owners.length).forEach(k -> add(sum, ends[k], weights, k));
    return IntStream.range(0, walk.size())
        .mapToObj(
            row -> {
              changing
                  .get(row)
                  .forEach(k -> add(sum, ends[owners.length + k] - ends[k], weights, k));
              return sum.clone();
            })
        .iterator();
  }

  private static void add(double[] sum, double factor, Matrix weights, int term) {
    if (factor != 0) {
      double[] row = weights.row(term);
      for (int j = 0; j < row.length; j++) {
        sum[j] += factor * row[j];
      }
    }
  }

  private Expr carried(int sum) {
    Leaf.Computed leaf =
        (rows, row, into) -> {
          double[] value = ((Chunk) rows).sums.get(sum)[row];
          System.arraycopy(value, 0, into, 0, value.length);
        };
    return leaf.expr(sums.get(sum).shape());
  }

  private static Expr weights(Expr sum) {
    Node node = sum.node();
    return node.attribute() instanceof ProductForm form
        ? form.transposeRight() ? Matrices.transpose(node.input(1)) : node.input(1)
        : Expr.of(Matrix.filled(node.input(0).columns(), 1, 1));
  }
}
