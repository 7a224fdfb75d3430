package dev.dkm.engine.internal.compute;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A routine that starts as plain Java, and moves to generated vector code once it has done enough
 * work to repay compiling that. Vector code is a hundred times slower than plain loops until the
 * JIT's last tier has it, so a background thread runs it on a sample until then. Both give the same
 * bits.
 */
final class Tiered<T> implements Consumer<T> {
  private final Consumer<T> first;
  private final ToLongFunction<T> cost;
  private final Supplier<Candidate<T>> generator;

  /** The work that is left before code is generated; at most 0 once that has begun. */
  private final AtomicLong patience;

  private volatile @Nullable Consumer<T> generated;

  /** Generated code, and small arguments that take it down every branch. */
  record Candidate<T>(Consumer<T> code, T sample) {}

  /**
   * Runs {@code first} until the calls' costs add up to {@code patience} and the code is compiled;
   * with a patience of 0, for good.
   */
  Tiered(
      Consumer<T> first, ToLongFunction<T> cost, long patience, Supplier<Candidate<T>> generator) {
    this.first = first;
    this.cost = cost;
    this.patience = new AtomicLong(Processor.HAS_VECTORS ? patience : 0);
    this.generator = generator;
  }

  @Override
  public void accept(T arguments) {
    Consumer<T> code = generated;
    if (code != null) {
      code.accept(arguments);
      return;
    }
    if (patience.get() > 0) {
      spend(cost.applyAsLong(arguments));
    }
    first.accept(arguments);
  }

  /** Starts on the generated code, if nothing has yet. */
  void start() {
    spend(Math.max(0, patience.get()));
  }

  private void spend(long work) {
    long before = patience.getAndAdd(-work);
    if (before > 0 && before <= work) {
      WarmUp.submit(generator, compiled -> generated = compiled);
    }
  }
}
