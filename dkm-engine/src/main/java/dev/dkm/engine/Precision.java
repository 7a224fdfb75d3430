package dev.dkm.engine;

import dev.dkm.engine.internal.compute.Compute;
import dev.dkm.engine.internal.compute.Computes;

/** The width of the numbers on the data side. The shared side is always float64. */
public enum Precision {
  FLOAT32,
  FLOAT64;

  /** Has the products' vector code made in the background, ahead of a training. */
  public static void warmUp(boolean float32) {
    if (float32) {
      FLOAT32.compute().routines().warmUp();
    }
    FLOAT64.compute().routines().warmUp();
  }

  Compute<?> compute() {
    return this == FLOAT32 ? Computes.float32() : Computes.float64();
  }
}
