package dev.dkm.engine.internal.compute;

/** Runs a {@link Formula} in plain Java, with the bits that its generated code gives. */
@FunctionalInterface
interface Interpreter<A> {
  /** Touches the columns from {@code first} on, and nothing past the last. */
  void run(Operands<A> operands, int first);
}
