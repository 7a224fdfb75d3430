package dev.dkm.api.spi.input;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Gram;
import java.util.Map;

/**
 * A way to take a column's raw value apart into weighted terms, such as a text's words. Two values
 * are alike by the terms that they share. The library compares them through an index, so a pair
 * that shares nothing costs nothing. Threads share one instance.
 */
public interface Bag {
  /** Names it among a column's bags, and in the names of parameters. */
  String name();

  /** Each term's weight, the same on every call. A gap is the empty value. */
  Map<String, Double> terms(String value);

  /**
   * A positive semidefinite formula of two values' inner products, which is 1 for equal values. The
   * default suits weights whose squares add up to 1.
   */
  default Expr similarity(Gram gram) {
    return gram.xy();
  }
}
