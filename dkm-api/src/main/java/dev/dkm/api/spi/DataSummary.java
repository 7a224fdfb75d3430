package dev.dkm.api.spi;

import dev.dkm.api.Task;
import dev.dkm.api.math.Shape;

/**
 * What a recipe knows of the data.
 *
 * @param rows how many examples one model trains on
 * @param features one example's shape, after preprocessing
 * @param outputs the number of targets or classes
 * @param conjugate whether the likelihood has {@link ScalarLikelihood#conjugateNoise}
 */
public record DataSummary(
    int rows, Shape features, boolean images, Task task, int outputs, boolean conjugate) {}
