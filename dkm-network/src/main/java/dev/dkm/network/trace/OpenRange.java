package dev.dkm.network.trace;

import dev.dkm.api.InputException;
import dev.dkm.api.math.Expr;

/** The open interval in which a parameter stays, and its map from an unconstrained number. */
record OpenRange(double low, double high) {
  static final OpenRange REAL = new OpenRange(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
  static final OpenRange POSITIVE = new OpenRange(0, Double.POSITIVE_INFINITY);

  double checked(String name, double value) {
    if (!(value > low && value < high)) {
      throw new InputException(
          "The parameter '%s' starts at %s; give it a %s.",
          name,
          value,
          equals(REAL)
              ? "finite value"
              : equals(POSITIVE) ? "positive value" : "value between " + low + " and " + high);
    }
    return value;
  }

  double raw(double value) {
    return equals(REAL)
        ? value
        : Math.log(equals(POSITIVE) ? value : (value - low) / (high - value));
  }

  Expr value(Expr raw) {
    return equals(REAL)
        ? raw
        : equals(POSITIVE)
            ? raw.exp()
            : raw.div(2).tanh().plus(1).times((high - low) / 2).plus(low);
  }
}
