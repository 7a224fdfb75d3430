package dev.dkm.api;

import dev.dkm.api.data.Dataset;
import java.util.List;

/**
 * The rows to measure next, the best first.
 *
 * @param scores given the rows before: the expected improvement, of the hypervolume if there are
 *     several goals, times the chance that limits hold; or, when exploring, the function's standard
 *     deviation or a label's information in nats
 * @param chances that a measurement keeps all limits on targets; none if there is no such limit
 * @param notes what was made of the measured rows, such as a sum that they all keep
 */
public record Suggestions(
    Dataset rows,
    Predictions predictions,
    List<Double> scores,
    List<Double> chances,
    List<String> notes) {}
