package dev.dkm.engine.internal.compute;

import java.util.function.Consumer;

/**
 * Sums the lanes of many vectors, in pairs of neighbours. Each round packs two vectors' sums into
 * one by shifted loads, since the JDK's own reduction is slow, and its order changes with the JIT's
 * tier.
 */
final class LaneSums<A> implements Consumer<Operands<A>> {
  private final Consumer<Operands<A>> round;

  /** For each round, a vector that is 1 in the lanes which take the second vector's sums. */
  private final A masks;

  private LaneSums(Compute<A> compute) {
    FormulaBuilder f = new FormulaBuilder();
    int zero = f.constant(0);
    int mask = f.read(Code.LOAD, 1, 5);
    int left = f.apply(Code.IF_LESS, zero, mask, f.read(Code.LOAD, 0, 2), f.read(Code.LOAD, 0, 1));
    int right = f.apply(Code.IF_LESS, zero, mask, f.read(Code.LOAD, 0, 4), f.read(Code.LOAD, 0, 3));
    f.write(Code.STORE, f.apply(Code.ADD, left, right), 0, 0);
    round = LoopCode.candidate(compute, f.build(false)).code();
    int lanes = compute.lanes();
    masks = compute.allocate(lanes * lanes);
    for (int i = 0; i < lanes * lanes; i++) {
      compute.fill(masks, i, 1, ((i / lanes) & (i % lanes)) == 0 ? 0 : 1);
    }
  }

  static <A> Tiered.Candidate<Operands<A>> candidate(Compute<A> compute) {
    return new Tiered.Candidate<>(
        new LaneSums<>(compute),
        new Operands<>(compute).place(0, compute.allocate(8 * compute.lanes()), 0, 0).size(4, 1));
  }

  @Override
  public void accept(Operands<A> o) {
    int at = o.at[0];
    int lanes = o.lanes;
    int rows = o.rows;
    for (int gap = 1, vectors = rows; gap < lanes; gap *= 2) {
      vectors = (vectors + 1) / 2;
      round.accept(
          o.cursor(0, at, lanes)
              .cursor(1, at, 2 * lanes)
              .cursor(2, at + lanes - gap, 2 * lanes)
              .cursor(3, at + gap, 2 * lanes)
              .cursor(4, at + lanes, 2 * lanes)
              .cursor(5, gap * lanes, 0)
              .array(1, masks)
              .size(vectors, lanes));
    }
    o.size(rows, 1);
  }
}
