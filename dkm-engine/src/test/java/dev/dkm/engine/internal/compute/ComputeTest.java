package dev.dkm.engine.internal.compute;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.dkm.api.internal.Bounds;
import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Op;
import dev.dkm.api.internal.Structure;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Generated code against its plain twin, bit for bit, and both against the definitions. */
class ComputeTest {
  private static final int[] SIZES = {1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 33, 64, 66, 131, 300};
  private static final double[] SPECIAL = {
    Double.NaN,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    0,
    1,
    -1,
    1000,
    -1000,
    Double.MIN_VALUE,
    Double.MAX_VALUE,
    Float.MIN_VALUE,
    Float.MAX_VALUE,
    1e-30
  };
  private static final Bounds BOUNDS = new Bounds(0.25, 0.75);

  static List<Compute<?>> computes() {
    return List.of(Computes.float64(), Computes.float32());
  }

  @ParameterizedTest
  @MethodSource("computes")
  <A> void eachOperationHasTheSameBitsBothWaysAndTheRightValue(Compute<A> compute) {
    double[] x =
        DoubleStream.concat(
                DoubleStream.of(SPECIAL),
                DoubleStream.concat(
                    new Random(1).doubles(500, -1, 1), new Random(2).doubles(500, -70, 70)))
            .toArray();
    A a = array(compute, x);
    A b = array(compute, new Random(3).doubles(x.length, -1, 1).toArray());
    for (Op op : Op.values()) {
      if (!op.isEntrywise() || op == Op.LOG_GAMMA || op == Op.DIGAMMA) {
        continue;
      }
      FormulaBuilder f = new FormulaBuilder();
      Node node = Node.with(op, Shape.SCALAR, BOUNDS).node();
      f.write(
          Code.STORE,
          new Functions(f, compute.bytes())
              .apply(node, f.read(Code.LOAD, 1, 0), f.read(Code.LOAD, 2, 0)),
          0,
          0);
      double[] out =
          bothWays(
              compute,
              f.build(false),
              x.length,
              o -> o.array(1, a).array(2, b).cursor(0, 0, 0).size(1, x.length));
      for (int i = 0; i < x.length; i++) {
        double first = compute.get(a, i);
        double second = compute.get(b, i);
        if ((op == Op.SIN || op == Op.COS) && Math.abs(first) > 1000 && Double.isFinite(first)) {
          // Outside their stated range.
          continue;
        }
        double exact =
            Scalars.apply(
                new Node(
                    op,
                    Shape.SCALAR,
                    Structure.FULL,
                    List.of(),
                    op == Op.CLAMP || op == Op.GATE ? BOUNDS : ""),
                first,
                second);
        double expected = compute.bytes() == Float.BYTES ? (float) exact : exact;
        double ulp = compute.bytes() == Float.BYTES ? Math.ulp((float) exact) : Math.ulp(exact);
        assertThat(out[i])
            .as("%s(%s)", op, first)
            .isCloseTo(expected, within(Double.isFinite(expected) ? 4 * ulp : 0));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("computes")
  <A> void sumsHaveTheSameBitsBothWaysAndTheRightValue(Compute<A> compute) {
    int lanes = compute.lanes();
    int rows = 21;
    for (int columns : SIZES) {
      A a = array(compute, new Random(columns).doubles(rows * columns + lanes, 0, 1).toArray());
      Function<Code, Formula> sum =
          code -> {
            FormulaBuilder f = new FormulaBuilder();
            f.write(
                code,
                f.apply(
                    Code.FMA,
                    f.read(Code.LOAD, 1, 1),
                    f.read(Code.COLUMN, 1, 2),
                    f.read(Code.SCALAR, 1, 3)),
                0,
                0);
            return f.build(columns % lanes != 0);
          };
      Consumer<Operands<A>> inputs =
          o -> o.place(1, a, 0, columns).cursor(2, 1, 1).cursor(3, 2, 0).size(rows, columns);
      Matrix terms =
          Matrix.of(
              rows,
              columns,
              (i, j) ->
                  compute.get(a, i * columns + j) * compute.get(a, 1 + i) + compute.get(a, 2));

      A partial =
          array(
              compute,
              bothWays(
                  compute,
                  sum.apply(Code.ROW_SUM),
                  rows * lanes,
                  inputs.andThen(o -> o.cursor(0, 0, lanes))));
      A twin = array(compute, values(compute, partial, rows * lanes));
      compute.sumLanes(new Operands<>(compute).place(0, twin, 0, 0).size(rows, 1));
      LaneSums.candidate(compute)
          .code()
          .accept(new Operands<>(compute).place(0, partial, 0, 0).size(rows, 1));
      assertThat(values(compute, partial, rows)).containsExactly(values(compute, twin, rows));
      assertThat(compute.get(twin, rows - 1))
          .isCloseTo(
              IntStream.range(0, columns).mapToDouble(j -> terms.get(rows - 1, j)).sum(),
              withinPercentage(1e-4));

      if (columns % lanes == 0) {
        double[] running =
            bothWays(
                compute,
                sum.apply(Code.COLUMN_SUM),
                Formula.RUNNING_ROWS * columns,
                inputs.andThen(o -> o.cursor(0, 0, columns)));
        assertThat(DoubleStream.of(running).sum())
            .isCloseTo(DoubleStream.of(terms.toArray()).sum(), withinPercentage(1e-4));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("computes")
  <A> void tilesHaveTheSameBitsBothWays(Compute<A> compute) {
    int[] uneven = new Random(1).ints(20, 0, 100).toArray();
    assertTilesMatchTheirTwin(compute, uneven, Strides.ANY);
    assertTilesMatchTheirTwin(compute, uneven, new Strides(37, 0, 41));
    assertTilesMatchTheirTwin(
        compute, IntStream.range(0, 20).map(k -> 3 * k).toArray(), new Strides(37, 3, 41));
  }

  private static <A> void assertTilesMatchTheirTwin(
      Compute<A> compute, int[] offsets, Strides strides) {
    A data = array(compute, new Random(0).doubles(4000, -1, 1).toArray());
    for (int vectors = 1; vectors <= 2; vectors++) {
      for (int height = 1; height <= Routines.Tiles.height(vectors); height *= 2) {
        Tile<A> t = new Tile<>();
        t.a = data;
        t.b = data;
        t.start = data;
        t.aAt = 5;
        t.aStep = 37;
        t.offsets = offsets;
        t.from = 2;
        t.to = 19;
        t.bAt = 11;
        t.bStep = 41;
        t.startAt = 3;
        t.startStep = 43;
        t.rows = 3 * height;
        t.columns = vectors * compute.lanes();
        t.cStep = t.columns;
        List<double[]> results = new ArrayList<>();
        for (Consumer<Tile<A>> routine :
            List.<Consumer<Tile<A>>>of(
                compute::multiply, TileCode.candidate(compute, height, vectors, strides).code())) {
          t.c = compute.allocate(t.rows * t.columns);
          routine.accept(t);
          results.add(values(compute, t.c, t.rows * t.columns));
        }
        assertThat(results)
            .allSatisfy(result -> assertThat(result).containsExactly(results.get(0)));
      }
    }
  }

  @Test
  void aHotRoutineMovesToItsGeneratedCode() throws InterruptedException {
    AtomicInteger last = new AtomicInteger();
    Tiered<AtomicInteger> routine =
        new Tiered<>(
            tier -> tier.set(1),
            tier -> 10,
            25,
            () -> new Tiered.Candidate<>(tier -> tier.set(2), new AtomicInteger()));
    routine.accept(last);
    assertThat(last).hasValue(1);
    for (int call = 0; call < 6000 && last.get() == 1; call++) {
      routine.accept(last);
      Thread.sleep(10);
    }
    assertThat(last).hasValue(2);
  }

  @ParameterizedTest
  @MethodSource("computes")
  <A> void productsAgreeWithTheDefinition(Compute<A> compute) {
    Random random = new Random(1);
    for (int trial = 0; trial < 150; trial++) {
      int[] size = random.ints(3, 0, SIZES.length).map(i -> SIZES[i]).toArray();
      Structure left =
          size[0] == size[1] || trial % 3 == 0
              ? Structure.values()[random.nextInt(3)]
              : Structure.FULL;
      Structure right =
          left != Structure.FULL || trial % 3 == 1
              ? Structure.values()[random.nextInt(3)]
              : Structure.FULL;
      int depth = size[1];
      Matrix a = triangular(left == Structure.FULL ? size[0] : depth, depth, left, random);
      Matrix b = triangular(depth, right == Structure.FULL ? size[2] : depth, right, random);
      boolean transposed = trial % 2 == 0;
      Matrix stored = transposed ? Matrix.of(a.columns(), a.rows(), (i, j) -> a.get(j, i)) : a;
      A c = compute.allocate(a.rows() * b.columns());
      compute.fill(c, 0, a.rows() * b.columns(), Double.NaN);
      new Multiplier<>(compute)
          .left(array(compute, stored.toArray()), stored.columns(), depth, transposed)
          .triangles(left, Structure.FULL)
          .multiply(
              0,
              a.rows(),
              0,
              depth,
              new Panels<>(compute).take(array(compute, b.toArray()), 0, depth, b.columns(), right),
              c,
              0,
              false);
      // Small whole numbers make every product exact, in either precision.
      assertThat(
              Matrix.of(a.rows(), b.columns(), (i, j) -> compute.get(c, i * b.columns() + j) + 0.0))
          .isEqualTo(
              Matrix.of(
                  a.rows(),
                  b.columns(),
                  (i, j) ->
                      IntStream.range(0, depth).map(k -> (int) (a.get(i, k) * b.get(k, j))).sum()));
    }
  }

  /** The first entries that a formula writes to array 0. */
  private static <A> double[] bothWays(
      Compute<A> compute, Formula formula, int length, Consumer<Operands<A>> inputs) {
    A plain = compute.allocate(length);
    A vector = compute.allocate(length);
    Operands<A> operands = new Operands<>(compute);
    inputs.accept(operands);
    compute.interpreter(formula).run(operands.array(0, plain), 0);
    LoopCode.candidate(compute, formula).code().accept(operands.array(0, vector));
    assertThat(values(compute, vector, length)).isEqualTo(values(compute, plain, length));
    return values(compute, plain, length);
  }

  private static Matrix triangular(int rows, int columns, Structure part, Random random) {
    return Matrix.of(
        rows,
        columns,
        (i, j) ->
            (part == Structure.LOWER && j > i) || (part == Structure.UPPER && j < i)
                ? 0
                : random.nextInt(-4, 5));
  }

  private static <A> double[] values(Compute<A> compute, A array, int length) {
    return IntStream.range(0, length).mapToDouble(i -> compute.get(array, i)).toArray();
  }

  private static <A> A array(Compute<A> compute, double[] values) {
    A array = compute.allocate(values.length);
    compute.load(values, 0, values.length, array, 0, values.length, values.length);
    return array;
  }
}
