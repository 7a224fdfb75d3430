package dev.dkm.api;

import dev.dkm.api.math.Matrix;

/**
 * Why one output has its value in each row: the row's baseline and effects add up to its
 * prediction. For a classifier the output is the probability of the row's predicted class.
 *
 * @param predictions [rows, 1]
 * @param baselines [rows, 1]: the mean prediction for typical rows
 * @param effects [rows, inputs]: Shapley values, in the order of {@link ModelInfo#inputs}
 */
public record Explanation(Matrix predictions, Matrix baselines, Matrix effects) {}
