package dev.dkm.engine;

import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Op;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Shape;
import dev.dkm.engine.Instruction.Kind;
import dev.dkm.engine.Instruction.Place;
import dev.dkm.engine.graph.Graphs;
import dev.dkm.engine.internal.compute.Compute;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;

/** Turns a fused unit into instructions over a few registers, each a strip long. */
final class LoopCompiler {
  private final Fusion.Unit unit;
  private final ToIntFunction<Expr> slots;
  private final Shape shape;
  private final List<Instruction> before = new ArrayList<>();
  private final List<Instruction> each = new ArrayList<>();
  private final List<Instruction> after = new ArrayList<>();
  private final Map<Expr, Place> places = new HashMap<>();
  private final Map<Expr, Integer> uses = new HashMap<>();

  /** Products that wait to be fused with the one addition that reads them. */
  private final Set<Expr> deferred = new HashSet<>();

  private final Set<Place> pinned = new HashSet<>();
  private final Deque<Place> free = new ArrayDeque<>();
  private int registers;

  LoopCompiler(Fusion.Unit unit, ToIntFunction<Expr> slots) {
    this.unit = unit;
    this.slots = slots;
    this.shape = Fusion.loopShape(unit.body().get(0));
    unit.body()
        .forEach(expr -> expr.node().inputs().forEach(input -> uses.merge(input, 1, Integer::sum)));
    for (Expr expr : unit.body()) {
      if (expr.node().op() == Op.ADD) {
        expr.node().inputs().stream()
            .filter(
                input ->
                    input.node().op() == Op.MULTIPLY
                        && input.node().inputs().stream().noneMatch(this::isColumn)
                        && Graphs.at(uses, input) == 1
                        && unit.body().contains(input)
                        && !unit.writes().contains(input))
            .reduce((first, second) -> second)
            .ifPresent(deferred::add);
      }
    }
  }

  <A> Step<A> compile(Compute<A> compute) {
    for (Expr expr : unit.body()) {
      if (Fusion.isSum(expr)) {
        sum(expr);
      } else if (!deferred.contains(expr)) {
        entrywise(expr);
      }
    }
    return new Loop<>(compute, shape, registers, before, each, after);
  }

  private void entrywise(Expr expr) {
    Node node = expr.node();
    Expr a = node.input(0);
    Expr b = node.input(node.inputs().size() - 1);
    if (deferred.contains(a) || deferred.contains(b)) {
      Node product = (deferred.contains(a) ? a : b).node();
      Expr addend = deferred.contains(a) ? b : a;
      int scalar = isScalar(product.input(1)) ? 1 : 0;
      if (isScalar(addend) && isScalar(product.input(scalar))) {
        emit(
            Kind.AFFINE,
            expr,
            List.of(product.input(1 - scalar)),
            stored(product.input(scalar)),
            stored(addend));
      } else {
        emit(Kind.MULTIPLY_ADD, expr, List.of(product.input(0), product.input(1), addend));
      }
    } else if ((node.op() == Op.ADD || node.op() == Op.MULTIPLY) && (isScalar(a) || isScalar(b))) {
      Place scalar = stored(isScalar(b) ? b : a);
      emit(
          Kind.AFFINE,
          expr,
          List.of(isScalar(b) ? a : b),
          node.op() == Op.ADD ? Place.NONE : scalar,
          node.op() == Op.ADD ? scalar : Place.NONE);
    } else if (node.op() == Op.MULTIPLY && (isColumn(a) || isColumn(b))) {
      emit(Kind.SCALE_ROWS, expr, List.of(isColumn(b) ? a : b), stored(isColumn(b) ? b : a));
    } else {
      emit(
          node.op() == Op.CLAMP
              ? Kind.CLAMP
              : node.op() == Op.GATE
                  ? Kind.GATE
                  : node.inputs().size() == 1 ? Kind.UNARY : Kind.BINARY,
          expr,
          node.inputs());
    }
  }

  private void emit(Kind kind, Expr expr, List<Expr> strips, Place... scalars) {
    List<Place> in = new ArrayList<>(strips.stream().map(this::strip).toList());
    in.addAll(List.of(scalars));
    in.addAll(List.of(Place.NONE, Place.NONE));
    // The result never shares a register with an operand: exp, log and arccos read theirs twice.
    Place out = unit.writes().contains(expr) ? stored(expr) : register();
    places.put(expr, out);
    each.add(new Instruction(kind, expr.node(), in.get(0), in.get(1), in.get(2), out));
    strips.forEach(this::release);
  }

  private void sum(Expr expr) {
    Expr input = expr.node().input(0);
    if (expr.shape().equals(shape.withColumns(1))) {
      add(each, Kind.ROW_SUMS, expr, strip(input), stored(expr));
    } else {
      Place running = pin();
      add(before, Kind.CLEAR, expr, Place.NONE, running);
      add(each, Kind.ACCUMULATE, expr, strip(input), running);
      add(after, expr.columns() == 1 ? Kind.TOTAL : Kind.COLUMN_SUMS, expr, running, stored(expr));
    }
    release(input);
  }

  /** The operand as a full strip, repeating it first if it is smaller. */
  private Place strip(Expr expr) {
    Place place = places.get(expr);
    if (place == null) {
      place = stored(expr);
      if (!expr.shape().equals(shape)) {
        boolean column = isColumn(expr);
        Place repeated = column ? register() : pin();
        add(
            column ? each : before,
            column ? Kind.EXPAND_COLUMN : isScalar(expr) ? Kind.FILL : Kind.REPEAT_ROW,
            expr,
            place,
            repeated);
        place = repeated;
      }
      places.put(expr, place);
    }
    return place;
  }

  private static void add(List<Instruction> list, Kind kind, Expr expr, Place a, Place out) {
    list.add(new Instruction(kind, expr.node(), a, Place.NONE, Place.NONE, out));
  }

  private boolean isColumn(Expr expr) {
    return shape.columns() > 1 && expr.shape().equals(shape.withColumns(1)) && !isScalar(expr);
  }

  private boolean isScalar(Expr expr) {
    return expr.shape().kind() != Shape.Kind.DATA
        && expr.shape().size() == 1
        && !expr.shape().equals(shape);
  }

  private Place stored(Expr expr) {
    boolean moves = expr.shape().withColumns(1).equals(shape.withColumns(1));
    return new Place(false, slots.applyAsInt(expr), moves ? expr.columns() : 0);
  }

  private Place register() {
    return free.isEmpty() ? new Place(true, registers++, 0) : free.pop();
  }

  /** A register that keeps its value from strip to strip. */
  private Place pin() {
    Place place = new Place(true, registers++, 0);
    pinned.add(place);
    return place;
  }

  private void release(Expr expr) {
    Place place = Graphs.at(places, expr);
    if (uses.merge(expr, -1, Integer::sum) == 0 && place.register() && !pinned.contains(place)) {
      free.push(place);
    }
  }
}
