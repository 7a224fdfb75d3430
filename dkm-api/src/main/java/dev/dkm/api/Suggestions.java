package dev.dkm.api;

import dev.dkm.api.data.Dataset;
import java.util.List;

/**
 * The rows to measure next, the best first.
 *
 * @param scores given the rows before: the expected improvement or, when exploring, the function's
 *     standard deviation or a label's information in nats
 */
public record Suggestions(Dataset rows, Predictions predictions, List<Double> scores) {}
