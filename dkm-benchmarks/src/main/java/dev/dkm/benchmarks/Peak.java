package dev.dkm.benchmarks;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Independent fused multiply-adds in registers: the most that one core can do in float32. */
@State(Scope.Benchmark)
public class Peak {
  private static final VectorSpecies<Float> S = FloatVector.SPECIES_PREFERRED;
  private static final int ROUNDS = 2000;
  private static final int CHAINS = 10;

  private final float[] values = new float[(CHAINS + 1) * S.length()];

  static double work() {
    return 2.0 * CHAINS * ROUNDS * S.length();
  }

  @Benchmark
  public void multiplyAdd() {
    FloatVector x = FloatVector.fromArray(S, values, CHAINS * S.length());
    FloatVector c0 = FloatVector.fromArray(S, values, 0);
    FloatVector c1 = FloatVector.fromArray(S, values, S.length());
    FloatVector c2 = FloatVector.fromArray(S, values, 2 * S.length());
    FloatVector c3 = FloatVector.fromArray(S, values, 3 * S.length());
    FloatVector c4 = FloatVector.fromArray(S, values, 4 * S.length());
    FloatVector c5 = FloatVector.fromArray(S, values, 5 * S.length());
    FloatVector c6 = FloatVector.fromArray(S, values, 6 * S.length());
    FloatVector c7 = FloatVector.fromArray(S, values, 7 * S.length());
    FloatVector c8 = FloatVector.fromArray(S, values, 8 * S.length());
    FloatVector c9 = FloatVector.fromArray(S, values, 9 * S.length());
    for (int i = 0; i < ROUNDS; i++) {
      c0 = x.fma(x, c0);
      c1 = x.fma(x, c1);
      c2 = x.fma(x, c2);
      c3 = x.fma(x, c3);
      c4 = x.fma(x, c4);
      c5 = x.fma(x, c5);
      c6 = x.fma(x, c6);
      c7 = x.fma(x, c7);
      c8 = x.fma(x, c8);
      c9 = x.fma(x, c9);
    }
    c0.intoArray(values, 0);
    c1.intoArray(values, S.length());
    c2.intoArray(values, 2 * S.length());
    c3.intoArray(values, 3 * S.length());
    c4.intoArray(values, 4 * S.length());
    c5.intoArray(values, 5 * S.length());
    c6.intoArray(values, 6 * S.length());
    c7.intoArray(values, 7 * S.length());
    c8.intoArray(values, 8 * S.length());
    c9.intoArray(values, 9 * S.length());
  }
}
