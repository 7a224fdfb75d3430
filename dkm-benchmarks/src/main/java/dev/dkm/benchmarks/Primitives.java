package dev.dkm.benchmarks;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.math.Windows;
import dev.dkm.engine.Backend;
import dev.dkm.engine.Feed;
import dev.dkm.engine.Pass;
import dev.dkm.engine.Precision;
import dev.dkm.engine.Program;
import dev.dkm.engine.Workers;
import dev.dkm.engine.linalg.Factoriser;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The engine's building blocks, on one thread in float32. */
@State(Scope.Benchmark)
public class Primitives {
  private static final int TILE = 16;
  private static final int SIDE = 16;
  private static final int WIDTH = 64;

  /** Elements that each function is applied to. */
  static final int ELEMENTS = TILE * SIDE * SIDE * WIDTH;

  /**
   * Floating-point operations, if all were direct. The 5 by 5 one is, and skips its vertical
   * padding.
   */
  static final double CONVOLUTION_3 = 2.0 * 9 * WIDTH * ELEMENTS;

  static final double CONVOLUTION_5 = 2.0 * 5 * (5 * SIDE - 6) * WIDTH * ELEMENTS / SIDE;

  private final Runnable small = convolution(3);
  private final Runnable large = convolution(5);
  private final Runnable none = function(x -> x);
  private final Runnable exp = function(Expr::exp);
  private final Runnable log = function(Expr::log);
  private final Runnable arccos = function(Expr::acos);

  @Benchmark
  public void convolution3() {
    small.run();
  }

  @Benchmark
  public void convolution5() {
    large.run();
  }

  /** What the other functions cost beyond themselves. */
  @Benchmark
  public void identity() {
    none.run();
  }

  @Benchmark
  public void exp() {
    exp.run();
  }

  @Benchmark
  public void log() {
    log.run();
  }

  @Benchmark
  public void arccos() {
    arccos.run();
  }

  private static Runnable convolution(int size) {
    Expr image = Expr.of(0.5).broadcastTo(Shape.image(SIDE, SIDE, WIDTH));
    return tile(
        Windows.convolve(image, Expr.of(Matrix.filled(WIDTH, size * size * WIDTH, 0.01)), size, 1));
  }

  private static Runnable function(UnaryOperator<Expr> f) {
    return tile(f.apply(Windows.spread(Program.input("x", Shape.row(WIDTH)), SIDE, SIDE)));
  }

  /** One tile of images, with the cost of making them and of summing the result left in. */
  private static Runnable tile(Expr images) {
    Pass<?> pass =
        Program.prepare(
            List.of(Windows.pool(images)),
            new Backend(Precision.FLOAT32, TILE, Workers.SERIAL, Factoriser.plain()),
            (leaf, into) -> {});
    Feed feed =
        new Feed() {
          @Override
          public int size() {
            return TILE;
          }

          @Override
          public void fill(Expr leaf, int example, double[] values, Scratch scratch) {
            Arrays.setAll(values, i -> (i + 0.5) / values.length);
          }
        };
    return () -> pass.rows(feed, Workers.SERIAL);
  }
}
