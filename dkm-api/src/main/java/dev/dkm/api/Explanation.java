package dev.dkm.api;

import dev.dkm.api.math.Matrix;
import java.util.List;

/**
 * Why one output has its value in each row: the row's baseline and effects add up to its
 * prediction. For a classifier the output is the probability of the row's predicted class.
 *
 * @param predictions [rows, 1]
 * @param baselines [rows, 1]: the mean prediction for typical rows, or that for an image's mean
 *     colour alone
 * @param effects [rows, inputs]: Shapley values
 * @param inputs those of {@link ModelInfo#inputs}; for images a grid of regions, line by line from
 *     {@code r1c1} at the top left
 */
public record Explanation(
    Matrix predictions, Matrix baselines, Matrix effects, List<String> inputs) {}
