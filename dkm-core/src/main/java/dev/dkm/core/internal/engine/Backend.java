package dev.dkm.core.internal.engine;

import dev.dkm.core.internal.compute.Compute;
import dev.dkm.core.internal.linalg.Factoriser;

/**
 * What a program runs on.
 *
 * @param streaming the arithmetic of the data side; the shared side is always float64
 * @param tile the examples that one thread takes through the model at a time
 */
public record Backend(Compute<?> streaming, int tile, Workers workers, Factoriser factoriser) {}
