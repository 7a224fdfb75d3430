package dev.dkm.engine.internal.compute;

import dev.dkm.api.InputException;
import dev.dkm.api.internal.Bounds;
import dev.dkm.api.internal.Op;
import org.apache.commons.numbers.gamma.Digamma;
import org.apache.commons.numbers.gamma.LogGamma;

/** The meaning of each entrywise operation on single numbers. */
public final class Scalars {
  private Scalars() {}

  public static double clamp(double a, Bounds bounds) {
    return a < bounds.floor() ? bounds.floor() : a > bounds.ceiling() ? bounds.ceiling() : a;
  }

  /** Applies an operation; one that has a single operand ignores {@code b}. */
  public static double apply(Op op, double a, double b) {
    return switch (op) {
      case ADD -> a + b;
      case SUBTRACT -> a - b;
      case MULTIPLY -> a * b;
      case DIVIDE -> a / b;
      case MAX -> a < b ? b : a;
      case GREATER -> a > b ? 1 : 0;
      case SQRT -> Math.sqrt(a);
      case EXP -> Math.exp(a);
      case LOG -> Math.log(a);
      case ACOS -> Math.acos(a);
      case LOG_GAMMA -> LogGamma.value(a);
      case DIGAMMA -> Digamma.value(a);
      case BROADCAST, STATED -> a;
      default -> throw new InputException("A formula uses %s; use entrywise operations only.", op);
    };
  }
}
