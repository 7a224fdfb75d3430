package dev.dkm.engine.internal.compute;

import dev.dkm.api.InputException;
import dev.dkm.api.internal.Bounds;
import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Op;
import org.apache.commons.numbers.gamma.Digamma;
import org.apache.commons.numbers.gamma.LogGamma;

/** The meaning of each entrywise operation on single numbers. */
public final class Scalars {
  private Scalars() {}

  /** Applies an operation; one that has a single operand ignores {@code b}. */
  public static double apply(Node node, double a, double b) {
    Op op = node.op();
    if (node.attribute() instanceof Bounds bounds) {
      return op == Op.GATE
          ? (a > bounds.floor() && a < bounds.ceiling() ? b : 0)
          : a < bounds.floor() ? bounds.floor() : a > bounds.ceiling() ? bounds.ceiling() : a;
    }
    return switch (op) {
      case SIN -> Math.sin(a);
      case COS -> Math.cos(a);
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
