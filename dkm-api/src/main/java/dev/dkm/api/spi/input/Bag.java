package dev.dkm.api.spi.input;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Gram;
import java.util.HashMap;
import java.util.Map;

/**
 * A way to take a column's raw value apart into weighted terms, such as a text's words. Two values
 * are alike by the terms that they share. The library compares them through an index, so a pair
 * that shares nothing costs nothing. Threads share one instance.
 */
public interface Bag {

  /**
   * Whether a run under these options is sure to compare bags. Other models read only a column's
   * features, so a column that could also be read plainly then should be.
   */
  static boolean areReadUnder(Options options) {
    String model = options.get(Option.MODEL).orElse("auto");
    return model.equals("full-rank")
        || (model.equals("auto")
            && options.get(Option.FOLDS).orElse(2) > 1
            && options.get(Option.LEARNERS).map(ids -> ids.contains("full-rank")).orElse(true)
            && !options.hasAny(
                Option.PRESET,
                Option.STACK,
                Option.INPUT,
                Option.NU,
                Option.LAYERS,
                Option.INIT,
                Option.INDUCING,
                Option.LIKELIHOOD,
                Option.TIME_COLUMN));
  }

  /**
   * Some weights, scaled so that their squares add up to 1. A value without any gets one term,
   * which it shares with others like it.
   */
  static Map<String, Double> unit(Map<String, Double> weights) {
    double squares = 0;
    for (double weight : weights.values()) {
      squares += weight * weight;
    }
    if (squares == 0) {
      return Map.of("", 1.0);
    }
    double length = Math.sqrt(squares);
    Map<String, Double> scaled = new HashMap<>(weights);
    scaled.replaceAll((term, weight) -> weight / length);
    return scaled;
  }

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
