package dev.dkm.engine;

/** One unit of a sequence, bound to its buffers' slots. */
@FunctionalInterface
interface Step<A> {
  void run(Frame<A> frame);

  /** Packs shared operands, once for all tiles and threads. After it the step is read-only. */
  default void prepare(Frame<A> frame) {}
}
