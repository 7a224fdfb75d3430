package dev.dkm.engine.graph;

import dev.dkm.api.InputException;
import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Op;
import dev.dkm.api.internal.ProductForm;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Writes out a formula that has vectors inside it as one of single numbers, which a {@link
 * ScalarFormula} can evaluate.
 */
public final class Unrolling {
  private final Set<Expr> varying;
  private final Function<Expr, Matrix> evaluate;
  private final Map<Expr, Matrix> constants = new HashMap<>();
  private final Map<List<?>, Expr> entries = new HashMap<>();

  private Unrolling(Set<Expr> varying, Function<Expr, Matrix> evaluate) {
    this.varying = varying;
    this.evaluate = evaluate;
  }

  /**
   * The same scalar, where {@code evaluate} gives the value of whatever does not depend on the
   * scalar arguments.
   */
  public static Expr of(Expr formula, List<Expr> arguments, Function<Expr, Matrix> evaluate) {
    if (Graphs.order(List.of(formula)).stream()
        .map(Expr::node)
        .allMatch(
            node ->
                node.shape().size() == 1
                    && (node.op().isEntrywise()
                        || node.op() == Op.STATED
                        || node.op() == Op.INPUT
                        || node.attribute() instanceof Double))) {
      return formula;
    }
    return new Unrolling(Graphs.dependents(formula, arguments), evaluate).entry(formula, 0, 0);
  }

  private Expr entry(Expr expr, int row, int column) {
    int i = row % expr.shape().height();
    int j = column % expr.columns();
    Expr known = entries.get(List.of(expr, i, j));
    if (known == null) {
      known =
          varying.contains(expr)
              ? unroll(expr, i, j)
              : Expr.of(constants.computeIfAbsent(expr, evaluate).get(i, j));
      entries.put(List.of(expr, i, j), known);
    }
    return known;
  }

  private Expr unroll(Expr expr, int i, int j) {
    Node node = expr.node();
    if (node.op().isEntrywise()) {
      return Node.with(
          node.op(),
          Shape.SCALAR,
          node.attribute(),
          node.inputs().stream().map(input -> entry(input, i, j)).toArray(Expr[]::new));
    }
    return switch (node.op()) {
      case INPUT -> expr;
      case STATED -> entry(node.input(0), i, j);
      case SUM -> reduce(node.input(0).columns(), k -> entry(node.input(0), i, k), Expr::plus);
      case ROW_MAX -> reduce(node.input(0).columns(), k -> entry(node.input(0), i, k), Expr::max);
      case PRODUCT -> {
        boolean flipped = ((ProductForm) node.attribute()).transposeRight();
        yield reduce(
            node.input(0).columns(),
            k ->
                entry(node.input(0), i, k)
                    .times(entry(node.input(1), flipped ? j : k, flipped ? k : j)),
            Expr::plus);
      }
      default ->
          throw new InputException(
              "A density uses %s on a row's values; use entrywise operations, sums along a row and"
                  + " products.",
              node.op());
    };
  }

  private static Expr reduce(int count, IntFunction<Expr> term, BinaryOperator<Expr> join) {
    return IntStream.range(0, count).mapToObj(term).reduce(join).orElseThrow();
  }
}
