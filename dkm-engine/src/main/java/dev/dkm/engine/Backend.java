package dev.dkm.engine;

import dev.dkm.engine.internal.compute.Computes;
import dev.dkm.engine.linalg.Factoriser;

/**
 * What a program runs on.
 *
 * @param tile the examples that one thread takes through the model at a time
 */
public record Backend(Precision precision, int tile, Workers workers, Factoriser factoriser) {
  /** For small shared formulas: one thread, float64 and no native library. */
  public static Backend serial() {
    return new Backend(Precision.FLOAT64, 1, Workers.SERIAL, Factoriser.plain());
  }

  /** The arithmetic in use, in words. */
  public static String arithmetic() {
    return Computes.isVectorised()
        ? Double.SIZE * Computes.float64().lanes() + "-bit vectors"
        : "plain loops";
  }
}
