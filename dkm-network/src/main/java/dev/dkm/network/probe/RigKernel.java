package dev.dkm.network.probe;

import com.google.common.collect.Maps;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Gram;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Kernel;
import dev.dkm.api.spi.Spec;
import dev.dkm.engine.graph.ScalarFormula;
import dev.dkm.network.trace.LayerScope;
import dev.dkm.network.trace.Leaf;
import dev.dkm.network.trace.Trace;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** A kernel as a function of three numbers, with its parameters moved off their starts. */
public final class RigKernel {
  private final ScalarFormula formula;
  private final Map<String, Double> parameters;

  /** Adds a shift to the unconstrained value of each parameter, by its number. */
  public RigKernel(Bench bench, Spec spec, IntToDoubleFunction shift) {
    Kernel kernel = bench.create(Kernel.class, spec);
    Rig rig =
        new Rig(
            bench,
            RigModel.of(Rig.INPUT, List.of(), "gaussian", Shape.row(2), 1),
            Rig.random(2, 2, 1),
            Rig.random(2, 1, 2),
            Map.of());
    Trace trace = rig.trace(Trace.Mode.SETTLE).trace();
    List<Expr> entries =
        IntStream.range(0, 3).mapToObj(index -> new Leaf.Side(index).expr(Shape.SCALAR)).toList();
    Expr k =
        kernel.evaluate(
            new Gram(entries.get(0), entries.get(1), entries.get(2)),
            new LayerScope(trace, "kernel/"));
    AtomicInteger count = new AtomicInteger();
    trace
        .weights()
        .values()
        .replaceAll(
            (name, raw) ->
                !name.startsWith("kernel/")
                    ? raw
                    : Matrix.of(
                        raw.rows(),
                        raw.columns(),
                        (i, j) -> raw.get(i, j) + shift.applyAsDouble(count.getAndIncrement())));
    this.formula = trace.weights().formula(k, entries);
    this.parameters = Maps.filterKeys(trace.learned("kernel/"), name -> !name.endsWith("[0]"));
  }

  public double at(double xy, double xx, double yy) {
    return formula.at(xy, xx, yy);
  }

  public Map<String, Double> parameters() {
    return parameters;
  }
}
