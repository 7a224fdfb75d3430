package dev.dkm.engine.internal.compute;

import java.lang.management.ManagementFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Chooses between vector and plain arithmetic, once. */
public final class Computes {
  private static final boolean VECTOR = vectorsAvailable();

  private Computes() {}

  /** Whether the Vector API is in use. */
  public static boolean isVectorised() {
    return VECTOR;
  }

  public static Compute<double[]> float64() {
    return VECTOR ? Vectors.FLOAT64 : new DoublePlain();
  }

  public static Compute<float[]> float32() {
    return VECTOR ? Vectors.FLOAT32 : new FloatPlain();
  }

  /** Keeps the incubator's classes unloaded where the module is absent. */
  private static final class Vectors {
    static final Compute<double[]> FLOAT64 = new DoubleSimd();
    static final Compute<float[]> FLOAT32 = new FloatSimd();
  }

  private static boolean vectorsAvailable() {
    Logger log = LoggerFactory.getLogger(Computes.class);
    if (ModuleLayer.boot().findModule("jdk.incubator.vector").isEmpty()) {
      log.warn(
          "Running plain loops; start Java with --add-modules jdk.incubator.vector for several"
              + " times the speed.");
      return false;
    }
    if (ModuleLayer.boot().findModule("jdk.management").isPresent() && !hasFusedMultiplyAdd()) {
      log.warn("Running plain loops, since this processor has no fused multiply-add.");
      return false;
    }
    return true;
  }

  private static boolean hasFusedMultiplyAdd() {
    try {
      var vm =
          ManagementFactory.getPlatformMXBean(com.sun.management.HotSpotDiagnosticMXBean.class);
      return vm == null || Boolean.parseBoolean(vm.getVMOption("UseFMA").getValue());
    } catch (IllegalArgumentException notHotSpot) {
      return true;
    }
  }
}
