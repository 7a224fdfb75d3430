package dev.dkm.engine.internal.compute;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.internal.Bounds;
import dev.dkm.api.internal.Op;
import dev.dkm.api.internal.Structure;
import dev.dkm.api.math.Matrix;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The vector code against the plain loops, at sizes around the vector widths and register tiles.
 */
class ComputeTest {
  private static final int[] SIZES = {1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 33, 64, 66, 131, 300};

  @Test
  void theVectorCodeIsInUse() {
    assertThat(Computes.float64()).isInstanceOf(DoubleSimd.class);
  }

  @Test
  void entrywiseOperationsAgree() {
    entrywise(new DoubleSimd(), new DoublePlain(), 2e-15);
    entrywise(new FloatSimd(), new FloatPlain(), 1e-6);
  }

  @Test
  void functionsKeepTheirSpecialValues() {
    double[] x = {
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
      1e-30
    };
    for (Op op : List.of(Op.EXP, Op.LOG, Op.ACOS, Op.SQRT)) {
      Compute<double[]> compute = new DoubleSimd();
      double[] out = compute.allocate(x.length);
      compute.unary(op, Arrays.copyOf(x, out.length), 0, out, 0, x.length, compute.allocate(64));
      for (int i = 0; i < x.length; i++) {
        double expected = Scalars.apply(op, x[i], 0);
        assertThat(out[i])
            .as("%s(%s)", op, x[i])
            .isCloseTo(expected, within(Double.isFinite(expected) ? 4 * Math.ulp(expected) : 0));
      }
    }
  }

  @Test
  void productsAgreeWithTheDefinition() {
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
      for (Compute<?> compute :
          List.of(new DoubleSimd(), new DoublePlain(), new FloatSimd(), new FloatPlain())) {
        product(compute, a, left, b, right, trial % 2 == 0);
      }
    }
  }

  private static <A> void product(
      Compute<A> compute, Matrix a, Structure left, Matrix b, Structure right, boolean transposed) {
    A stored =
        array(
            compute,
            (transposed ? Matrix.of(a.columns(), a.rows(), (i, j) -> a.get(j, i)) : a).toArray());
    Panels<A> panels =
        new Panels<>(compute).take(array(compute, b.toArray()), 0, b.rows(), b.columns(), right);
    A c = compute.allocate(a.rows() * b.columns());
    compute.fill(c, 0, a.rows() * b.columns(), Double.NaN);
    for (int first = 0; first < a.rows(); first += Multiplier.ROW_BLOCK) {
      new Multiplier<>(compute)
          .product(
              stored,
              transposed,
              left,
              a.rows(),
              first,
              Math.min(Multiplier.ROW_BLOCK, a.rows() - first),
              panels,
              c,
              Structure.FULL);
    }
    // Small whole numbers make every product exact, in either precision.
    Matrix expected =
        Matrix.of(
            a.rows(),
            b.columns(),
            (i, j) -> {
              double sum = 0;
              for (int k = 0; k < a.columns(); k++) {
                sum += a.get(i, k) * b.get(k, j);
              }
              return sum;
            });
    assertThat(
            Matrix.of(a.rows(), b.columns(), (i, j) -> compute.get(c, i * b.columns() + j) + 0.0))
        .isEqualTo(expected);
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

  private static <A> void entrywise(Compute<A> vector, Compute<A> plain, double tolerance) {
    Bounds bounds = new Bounds(0.2, 0.7);
    for (int n : SIZES) {
      A a = array(plain, new Random(n).doubles(3 * n + 3, 0.001, 1).toArray());
      A signed = array(plain, new Random(n).doubles(3 * n + 3, -1, 1).toArray());
      A scratch = plain.allocate(2 * n + 64);
      Map<String, BiConsumer<Compute<A>, A>> operations = new LinkedHashMap<>();
      Stream.of(Op.SQRT, Op.LOG)
          .forEach(
              op -> operations.put(op.name(), (c, out) -> c.unary(op, a, 1, out, 0, n, scratch)));
      Stream.of(Op.EXP, Op.ACOS, Op.BROADCAST)
          .forEach(
              op ->
                  operations.put(
                      op.name(), (c, out) -> c.unary(op, signed, 1, out, 0, n, scratch)));
      Stream.of(Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE, Op.MAX, Op.GREATER)
          .forEach(
              op ->
                  operations.put(op.name(), (c, out) -> c.binary(op, signed, 1, a, 2, out, 0, n)));
      operations.put("clamp", (c, out) -> c.clamp(a, 1, bounds, out, 0, n));
      operations.put("gate", (c, out) -> c.gate(a, 1, signed, 2, bounds, out, 0, n));
      operations.put("multiplyAdd", (c, out) -> c.multiplyAdd(a, 0, a, 1, signed, 2, out, 0, n));
      operations.put("affine", (c, out) -> c.affine(a, 1, 2, 3, out, 0, n));
      operations.put("accumulate", (c, out) -> c.accumulate(a, 1, 2, out, 0, n));
      operations.put(
          "combine",
          (c, out) ->
              c.combine(
                  a, new int[] {0, 1, 2, 3, n}, new double[] {1, 0.5, 0, 0.25, 1}, out, 0, n));
      operations.put(
          "claim",
          (c, out) -> {
            A max = plain.allocate(n);
            A rest = plain.allocate(n);
            plain.binary(Op.MAX, a, 0, signed, 0, max, 0, n);
            plain.affine(signed, 1, 1, 0, rest, 0, n);
            c.claim(a, out, 0, max, 0, rest, n);
            c.accumulate(rest, 0, 2, out, 0, n);
          });
      operations.put("expand", (c, out) -> c.expand(a, 1, out, 0, 3, n));
      operations.put("scaleRows", (c, out) -> c.scaleRows(a, 1, signed, 1, out, 0, 3, n));
      operations.put("rowSums", (c, out) -> c.rowSums(a, 1, out, 0, 3, n, scratch));
      operations.forEach(
          (name, operation) -> {
            A fast = plain.allocate(3 * n);
            A slow = plain.allocate(3 * n);
            operation.accept(vector, fast);
            operation.accept(plain, slow);
            for (int i = 0;
                i < (name.equals("rowSums") ? 3 : name.matches("expand|scaleRows") ? 3 * n : n);
                i++) {
              assertThat(plain.get(fast, i))
                  .as("%s at size %d", name, n)
                  .isCloseTo(
                      plain.get(slow, i), within(tolerance * (1 + Math.abs(plain.get(slow, i)))));
            }
          });
    }
  }

  private static <A> A array(Compute<A> compute, double[] values) {
    A array = compute.allocate(values.length);
    compute.load(values, 0, values.length, array, 0, values.length, values.length);
    return array;
  }
}
