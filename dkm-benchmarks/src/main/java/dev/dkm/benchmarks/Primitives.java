package dev.dkm.benchmarks;

import dev.dkm.api.internal.Op;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.math.Windows;
import dev.dkm.core.internal.compute.Compute;
import dev.dkm.core.internal.compute.Computes;
import dev.dkm.core.internal.data.Examples;
import dev.dkm.core.internal.engine.Backend;
import dev.dkm.core.internal.engine.Feed;
import dev.dkm.core.internal.engine.Pass;
import dev.dkm.core.internal.engine.Program;
import dev.dkm.core.internal.engine.Workers;
import dev.dkm.core.internal.linalg.Factoriser;
import dev.dkm.core.internal.network.Batch;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The engine's building blocks, on one thread in float32. */
@State(Scope.Benchmark)
public class Primitives {
  static final int STRIP = 1024;
  private static final int SIDE = 16;
  private static final int WIDTH = 64;

  /**
   * Floating-point operations in each benchmark. The 5 by 5 convolution is direct, and skips its
   * vertical padding.
   */
  static final Map<String, Double> WORK =
      Map.of(
          "convolution3",
          2.0 * 9 * WIDTH * WIDTH * SIDE * SIDE * 16,
          "convolution5",
          2.0 * 5 * (5 * SIDE - 6) * WIDTH * WIDTH * SIDE * 16);

  private final Compute<float[]> compute = Computes.float32();
  private final float[] strip = compute.allocate(STRIP);
  private final float[] out = compute.allocate(STRIP);
  private final float[] scratch = compute.allocate(3 * STRIP);
  private final Runnable small = convolution(3);
  private final Runnable large = convolution(5);

  @Setup
  public void setUp() {
    compute.load(new Random(0).doubles(STRIP).toArray(), 0, STRIP, strip, 0, STRIP, STRIP);
  }

  @Benchmark
  public void convolution3() {
    small.run();
  }

  @Benchmark
  public void convolution5() {
    large.run();
  }

  @Benchmark
  public void exp() {
    compute.unary(Op.EXP, strip, 0, out, 0, STRIP, scratch);
  }

  @Benchmark
  public void log() {
    compute.unary(Op.LOG, strip, 0, out, 0, STRIP, scratch);
  }

  @Benchmark
  public void arccos() {
    compute.unary(Op.ACOS, strip, 0, out, 0, STRIP, scratch);
  }

  /** One tile of images, with the cost of making them and of summing the result left in. */
  private Runnable convolution(int size) {
    Expr image = Expr.of(0.5).broadcastTo(Shape.image(SIDE, SIDE, WIDTH));
    Expr filters = Expr.of(Matrix.filled(WIDTH, size * size * WIDTH, 0.01));
    Pass<?> pass =
        Program.prepare(
            List.of(Windows.pool(Windows.convolve(image, filters, size, 1))),
            new Backend(compute, 16, Workers.SERIAL, Factoriser.plain()),
            (leaf, into) -> {});
    Feed tile = Batch.of(Examples.of(Matrix.filled(16, 1, 0), Matrix.filled(16, 1, 0)));
    return () -> pass.rows(tile, Workers.SERIAL);
  }
}
