package dev.dkm.engine;

import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Op;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Shape;
import dev.dkm.engine.graph.Graphs;
import dev.dkm.engine.internal.compute.Code;
import dev.dkm.engine.internal.compute.Compute;
import dev.dkm.engine.internal.compute.FormulaBuilder;
import dev.dkm.engine.internal.compute.Functions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;

/** Turns a fused unit into a {@link Formula}, and binds it to the unit's buffers. */
final class LoopCompiler<A> {
  private final Compute<A> compute;
  private final Fusion.Unit unit;
  private final ToIntFunction<Expr> slots;
  private final Shape shape;
  private final FormulaBuilder formula = new FormulaBuilder();
  private final Functions functions;
  private final Map<Expr, Integer> terms = new HashMap<>();
  private final List<Integer> arrays = new ArrayList<>();
  private final List<Loop.Sum> sums = new ArrayList<>();

  /** Products that wait to be fused with the one addition that reads them. */
  private final Set<Expr> deferred = new HashSet<>();

  LoopCompiler(Compute<A> compute, Fusion.Unit unit, ToIntFunction<Expr> slots) {
    this.compute = compute;
    this.unit = unit;
    this.slots = slots;
    this.shape = Fusion.loopShape(unit.body().get(0));
    this.functions = new Functions(formula, compute.bytes());
    Map<Expr, Integer> uses = new HashMap<>();
    unit.body()
        .forEach(expr -> expr.node().inputs().forEach(input -> uses.merge(input, 1, Integer::sum)));
    for (Expr expr : unit.body()) {
      if (expr.node().op() == Op.ADD) {
        expr.node().inputs().stream()
            .filter(
                input ->
                    input.node().op() == Op.MULTIPLY
                        && Graphs.at(uses, input) == 1
                        && unit.body().contains(input)
                        && !unit.writes().contains(input))
            .reduce((first, second) -> second)
            .ifPresent(deferred::add);
      }
    }
  }

  Step<A> compile(Workers workers) {
    // Loads come first and stores last: the JIT cannot tell that the arrays differ, and keeps their
    // order.
    unit.reads().forEach(read -> terms.put(read, read(read)));
    for (Expr expr : unit.body()) {
      if (!Fusion.isSum(expr) && !deferred.contains(expr)) {
        terms.put(expr, entrywise(expr.node()));
      }
    }
    boolean sumsRows = false;
    for (Expr expr : unit.writes()) {
      if (Fusion.isSum(expr)) {
        sumsRows |= sum(expr);
      } else {
        formula.write(Code.STORE, term(expr), array(expr), Loop.MATRIX);
      }
    }
    return new Loop<>(
        compute,
        shape,
        formula.build(sumsRows && shape.columns() % compute.lanes() != 0),
        arrays.stream().mapToInt(slot -> slot).toArray(),
        sums,
        workers);
  }

  private int entrywise(Node node) {
    Expr a = node.input(0);
    Expr b = node.input(node.inputs().size() - 1);
    if (deferred.contains(a) || deferred.contains(b)) {
      Node product = (deferred.contains(a) ? a : b).node();
      return formula.apply(
          Code.FMA,
          term(product.input(0)),
          term(product.input(1)),
          term(deferred.contains(a) ? b : a));
    }
    return functions.apply(node, term(a), term(b));
  }

  /** Returns whether the formula sums along its rows for it. */
  private boolean sum(Expr expr) {
    Loop.Over over =
        expr.columns() > 1
            ? Loop.Over.EACH_COLUMN
            : shape.columns() > 1 && expr.shape().equals(shape.withColumns(1))
                ? Loop.Over.EACH_ROW
                : Loop.Over.ALL;
    boolean alongRows = over == Loop.Over.EACH_ROW || shape.columns() == 1;
    formula.write(
        alongRows ? Code.ROW_SUM : Code.COLUMN_SUM,
        term(expr.node().input(0)),
        0,
        Loop.SUMS + sums.size());
    sums.add(new Loop.Sum(over, slots.applyAsInt(expr)));
    return alongRows;
  }

  private int read(Expr expr) {
    boolean moves = expr.shape().withColumns(1).equals(shape.withColumns(1));
    if (expr.columns() == shape.columns() && (moves || shape.columns() > 1)) {
      return formula.read(Code.LOAD, array(expr), moves ? Loop.MATRIX : Loop.FIXED);
    }
    return moves
        ? formula.read(Code.COLUMN, array(expr), Loop.COLUMN)
        : formula.read(Code.SCALAR, array(expr), Loop.FIXED);
  }

  private int term(Expr expr) {
    return Graphs.at(terms, expr);
  }

  private int array(Expr expr) {
    arrays.add(slots.applyAsInt(expr));
    return arrays.size();
  }
}
