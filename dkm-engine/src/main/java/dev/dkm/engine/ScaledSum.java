package dev.dkm.engine;

import dev.dkm.engine.Frame.Scratch;
import dev.dkm.engine.internal.compute.Code;
import dev.dkm.engine.internal.compute.Compute;
import dev.dkm.engine.internal.compute.FormulaBuilder;
import dev.dkm.engine.internal.compute.Operands;
import java.util.function.Consumer;

/** {@code to += from * scale} on a block, whose rows in {@code to} do not overlap. */
final class ScaledSum<A> {
  private final Consumer<Operands<A>> loop;

  ScaledSum(Compute<A> compute) {
    FormulaBuilder f = new FormulaBuilder();
    f.write(
        Code.STORE,
        f.apply(
            Code.FMA, f.read(Code.LOAD, 0, 0), f.read(Code.SCALAR, 2, 2), f.read(Code.LOAD, 1, 1)),
        1,
        1);
    loop = compute.routines().exactLoop(f.build(false));
  }

  /** The operands have their size, with {@code from} at place 0 and {@code to} at place 1. */
  void add(Frame<A> frame, Operands<A> operands, double scale) {
    A factor = frame.scratch(Scratch.INNER, 1);
    frame.compute.fill(factor, 0, 1, scale);
    loop.accept(operands.place(2, factor, 0, 0));
  }
}
