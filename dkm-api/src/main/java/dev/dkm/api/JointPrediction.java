package dev.dkm.api;

import dev.dkm.api.math.Matrix;
import java.util.List;

/**
 * The noiseless function at several rows, in the targets' units.
 *
 * @param mean [rows, targets]
 * @param covariances one [rows, rows] matrix for each target
 */
public record JointPrediction(Matrix mean, List<Matrix> covariances) {}
