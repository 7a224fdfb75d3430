package dev.dkm.engine.internal.compute;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import jdk.incubator.vector.VectorShape;
import org.slf4j.LoggerFactory;

/** What this processor and JVM can do. */
final class Processor {
  private static final String VECTORS = "jdk.incubator.vector";

  private static final boolean MANAGED =
      ModuleLayer.boot().findModule("jdk.management").isPresent();

  static final boolean HAS_FMA = !MANAGED || Management.hasFma();
  static final boolean HAS_VECTORS = hasVectors();
  static final int VECTOR_BYTES = HAS_VECTORS ? Vectors.bytes() : 32;

  /** The vector registers that code may count on: AVX-512 has 32, and others may have only 16. */
  static final int REGISTERS = VECTOR_BYTES == 64 ? 32 : 16;

  private Processor() {}

  /** The bytes that this thread has allocated so far, or 0 if the JVM does not say. */
  static long allocated() {
    return MANAGED ? Threads.allocated() : 0;
  }

  private static boolean hasVectors() {
    if (ModuleLayer.boot().findModule(VECTORS).isEmpty() && !loadVectors()) {
      LoggerFactory.getLogger(Processor.class)
          .warn(
              "Running plain loops; start Java with --add-modules jdk.incubator.vector for several"
                  + " times the speed.");
      return false;
    }
    if (!HAS_FMA) {
      LoggerFactory.getLogger(Processor.class)
          .warn("Running plain loops, since this processor has no fused multiply-add.");
    }
    return HAS_FMA;
  }

  /**
   * Java prints a warning that nothing turns off if it starts with an incubating module. So the
   * launcher opens the way by which agents add one later.
   */
  private static boolean loadVectors() {
    try {
      Class.forName("jdk.internal.module.Modules")
          .getMethod("loadModule", String.class)
          .invoke(null, VECTORS);
      return true;
    } catch (ReflectiveOperationException closed) {
      return false;
    }
  }

  /** Keeps the incubator's classes unloaded where the module is absent. */
  private static final class Vectors {
    static int bytes() {
      return Math.max(16, Math.min(64, VectorShape.preferredShape().vectorBitSize() / Byte.SIZE));
    }
  }

  /** Likewise for the management module. */
  private static final class Management {
    static boolean hasFma() {
      try {
        var vm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        return vm == null || Boolean.parseBoolean(vm.getVMOption("UseFMA").getValue());
      } catch (IllegalArgumentException notHotSpot) {
        return true;
      }
    }
  }

  /** Held apart, since only generated code needs it, and looking it up allocates. */
  private static final class Threads {
    private static final Object BEAN = ManagementFactory.getThreadMXBean();

    static long allocated() {
      return BEAN instanceof ThreadMXBean threads ? threads.getCurrentThreadAllocatedBytes() : 0;
    }
  }
}
