package dev.dkm.engine.internal.compute;

/** The arithmetic of each precision. */
public final class Computes {
  private static final Compute<double[]> FLOAT64 = new DoubleCompute();
  private static final Compute<float[]> FLOAT32 = new FloatCompute();

  private Computes() {}

  /** Whether hot loops get vector code. */
  public static boolean isVectorised() {
    return Processor.HAS_VECTORS;
  }

  public static Compute<double[]> float64() {
    return FLOAT64;
  }

  public static Compute<float[]> float32() {
    return FLOAT32;
  }
}
