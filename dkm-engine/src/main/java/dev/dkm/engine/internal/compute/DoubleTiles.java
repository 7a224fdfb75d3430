package dev.dkm.engine.internal.compute;

import static dev.dkm.engine.internal.compute.Compute.PACK;
import static dev.dkm.engine.internal.compute.DoubleSimd.LANES;
import static dev.dkm.engine.internal.compute.DoubleSimd.S;

import jdk.incubator.vector.DoubleVector;

/**
 * The register tiles of {@link Tile}: broadcast times vector, fused into accumulators. Each shape
 * is spelled out, because the JIT keeps vectors in registers only as locals of a single loop. A
 * narrow tile is one vector wide, which serves 16 inducing points on AVX-512 and the edges of a
 * product.
 */
final class DoubleTiles {
  private DoubleTiles() {}

  static void packed(Tile<double[]> t) {
    double[] a = t.a;
    double[] b = t.b;
    int[] offsets = t.offsets;
    int aAt = t.aAt;
    int bAt = t.bAt;
    DoubleVector c00 = DoubleVector.fromArray(S, t.start, t.startAt);
    DoubleVector c01 = DoubleVector.fromArray(S, t.start, t.startAt + LANES);
    DoubleVector c10 = DoubleVector.fromArray(S, t.start, t.startAt + t.startStep);
    DoubleVector c11 = DoubleVector.fromArray(S, t.start, t.startAt + t.startStep + LANES);
    DoubleVector c20 = DoubleVector.fromArray(S, t.start, t.startAt + 2 * t.startStep);
    DoubleVector c21 = DoubleVector.fromArray(S, t.start, t.startAt + 2 * t.startStep + LANES);
    DoubleVector c30 = DoubleVector.fromArray(S, t.start, t.startAt + 3 * t.startStep);
    DoubleVector c31 = DoubleVector.fromArray(S, t.start, t.startAt + 3 * t.startStep + LANES);
    DoubleVector c40 = DoubleVector.fromArray(S, t.start, t.startAt + 4 * t.startStep);
    DoubleVector c41 = DoubleVector.fromArray(S, t.start, t.startAt + 4 * t.startStep + LANES);
    for (int k = t.from, end = t.to; k < end; k++) {
      int at = aAt + offsets[k];
      DoubleVector b0 = DoubleVector.fromArray(S, b, bAt + 2 * LANES * k);
      DoubleVector b1 = DoubleVector.fromArray(S, b, bAt + LANES + 2 * LANES * k);
      DoubleVector a0 = DoubleVector.broadcast(S, a[at]);
      c00 = a0.fma(b0, c00);
      c01 = a0.fma(b1, c01);
      DoubleVector a1 = DoubleVector.broadcast(S, a[at + PACK]);
      c10 = a1.fma(b0, c10);
      c11 = a1.fma(b1, c11);
      DoubleVector a2 = DoubleVector.broadcast(S, a[at + 2 * PACK]);
      c20 = a2.fma(b0, c20);
      c21 = a2.fma(b1, c21);
      DoubleVector a3 = DoubleVector.broadcast(S, a[at + 3 * PACK]);
      c30 = a3.fma(b0, c30);
      c31 = a3.fma(b1, c31);
      DoubleVector a4 = DoubleVector.broadcast(S, a[at + 4 * PACK]);
      c40 = a4.fma(b0, c40);
      c41 = a4.fma(b1, c41);
    }
    c00.intoArray(t.c, t.cAt);
    c01.intoArray(t.c, t.cAt + LANES);
    c10.intoArray(t.c, t.cAt + t.cStep);
    c11.intoArray(t.c, t.cAt + t.cStep + LANES);
    c20.intoArray(t.c, t.cAt + 2 * t.cStep);
    c21.intoArray(t.c, t.cAt + 2 * t.cStep + LANES);
    c30.intoArray(t.c, t.cAt + 3 * t.cStep);
    c31.intoArray(t.c, t.cAt + 3 * t.cStep + LANES);
    c40.intoArray(t.c, t.cAt + 4 * t.cStep);
    c41.intoArray(t.c, t.cAt + 4 * t.cStep + LANES);
  }

  static void packedNarrow(Tile<double[]> t) {
    double[] a = t.a;
    double[] b = t.b;
    int[] offsets = t.offsets;
    int aAt = t.aAt;
    int bAt = t.bAt;
    DoubleVector c00 = DoubleVector.fromArray(S, t.start, t.startAt);
    DoubleVector c10 = DoubleVector.fromArray(S, t.start, t.startAt + t.startStep);
    DoubleVector c20 = DoubleVector.fromArray(S, t.start, t.startAt + 2 * t.startStep);
    DoubleVector c30 = DoubleVector.fromArray(S, t.start, t.startAt + 3 * t.startStep);
    DoubleVector c40 = DoubleVector.fromArray(S, t.start, t.startAt + 4 * t.startStep);
    for (int k = t.from, end = t.to; k < end; k++) {
      int at = aAt + offsets[k];
      DoubleVector b0 = DoubleVector.fromArray(S, b, bAt + k * LANES);
      DoubleVector a0 = DoubleVector.broadcast(S, a[at]);
      c00 = a0.fma(b0, c00);
      DoubleVector a1 = DoubleVector.broadcast(S, a[at + PACK]);
      c10 = a1.fma(b0, c10);
      DoubleVector a2 = DoubleVector.broadcast(S, a[at + 2 * PACK]);
      c20 = a2.fma(b0, c20);
      DoubleVector a3 = DoubleVector.broadcast(S, a[at + 3 * PACK]);
      c30 = a3.fma(b0, c30);
      DoubleVector a4 = DoubleVector.broadcast(S, a[at + 4 * PACK]);
      c40 = a4.fma(b0, c40);
    }
    c00.intoArray(t.c, t.cAt);
    c10.intoArray(t.c, t.cAt + t.cStep);
    c20.intoArray(t.c, t.cAt + 2 * t.cStep);
    c30.intoArray(t.c, t.cAt + 3 * t.cStep);
    c40.intoArray(t.c, t.cAt + 4 * t.cStep);
  }

  static void adjacent(Tile<double[]> t) {
    double[] a = t.a;
    double[] b = t.b;
    int[] offsets = t.offsets;
    int aAt = t.aAt;
    int bAt = t.bAt;
    DoubleVector c00 = DoubleVector.fromArray(S, t.start, t.startAt);
    DoubleVector c01 = DoubleVector.fromArray(S, t.start, t.startAt + LANES);
    DoubleVector c10 = DoubleVector.fromArray(S, t.start, t.startAt + t.startStep);
    DoubleVector c11 = DoubleVector.fromArray(S, t.start, t.startAt + t.startStep + LANES);
    DoubleVector c20 = DoubleVector.fromArray(S, t.start, t.startAt + 2 * t.startStep);
    DoubleVector c21 = DoubleVector.fromArray(S, t.start, t.startAt + 2 * t.startStep + LANES);
    DoubleVector c30 = DoubleVector.fromArray(S, t.start, t.startAt + 3 * t.startStep);
    DoubleVector c31 = DoubleVector.fromArray(S, t.start, t.startAt + 3 * t.startStep + LANES);
    DoubleVector c40 = DoubleVector.fromArray(S, t.start, t.startAt + 4 * t.startStep);
    DoubleVector c41 = DoubleVector.fromArray(S, t.start, t.startAt + 4 * t.startStep + LANES);
    for (int k = t.from, end = t.to; k < end; k++) {
      int at = aAt + offsets[k];
      DoubleVector b0 = DoubleVector.fromArray(S, b, bAt + 2 * LANES * k);
      DoubleVector b1 = DoubleVector.fromArray(S, b, bAt + LANES + 2 * LANES * k);
      DoubleVector a0 = DoubleVector.broadcast(S, a[at]);
      c00 = a0.fma(b0, c00);
      c01 = a0.fma(b1, c01);
      DoubleVector a1 = DoubleVector.broadcast(S, a[at + 1]);
      c10 = a1.fma(b0, c10);
      c11 = a1.fma(b1, c11);
      DoubleVector a2 = DoubleVector.broadcast(S, a[at + 2]);
      c20 = a2.fma(b0, c20);
      c21 = a2.fma(b1, c21);
      DoubleVector a3 = DoubleVector.broadcast(S, a[at + 3]);
      c30 = a3.fma(b0, c30);
      c31 = a3.fma(b1, c31);
      DoubleVector a4 = DoubleVector.broadcast(S, a[at + 4]);
      c40 = a4.fma(b0, c40);
      c41 = a4.fma(b1, c41);
    }
    c00.intoArray(t.c, t.cAt);
    c01.intoArray(t.c, t.cAt + LANES);
    c10.intoArray(t.c, t.cAt + t.cStep);
    c11.intoArray(t.c, t.cAt + t.cStep + LANES);
    c20.intoArray(t.c, t.cAt + 2 * t.cStep);
    c21.intoArray(t.c, t.cAt + 2 * t.cStep + LANES);
    c30.intoArray(t.c, t.cAt + 3 * t.cStep);
    c31.intoArray(t.c, t.cAt + 3 * t.cStep + LANES);
    c40.intoArray(t.c, t.cAt + 4 * t.cStep);
    c41.intoArray(t.c, t.cAt + 4 * t.cStep + LANES);
  }

  static void adjacentShort(Tile<double[]> t) {
    double[] a = t.a;
    double[] b = t.b;
    int[] offsets = t.offsets;
    int aAt = t.aAt;
    int bAt = t.bAt;
    DoubleVector c00 = DoubleVector.fromArray(S, t.start, t.startAt);
    DoubleVector c01 = DoubleVector.fromArray(S, t.start, t.startAt + LANES);
    DoubleVector c10 = DoubleVector.fromArray(S, t.start, t.startAt + t.startStep);
    DoubleVector c11 = DoubleVector.fromArray(S, t.start, t.startAt + t.startStep + LANES);
    DoubleVector c20 = DoubleVector.fromArray(S, t.start, t.startAt + 2 * t.startStep);
    DoubleVector c21 = DoubleVector.fromArray(S, t.start, t.startAt + 2 * t.startStep + LANES);
    DoubleVector c30 = DoubleVector.fromArray(S, t.start, t.startAt + 3 * t.startStep);
    DoubleVector c31 = DoubleVector.fromArray(S, t.start, t.startAt + 3 * t.startStep + LANES);
    for (int k = t.from, end = t.to; k < end; k++) {
      int at = aAt + offsets[k];
      DoubleVector b0 = DoubleVector.fromArray(S, b, bAt + 2 * LANES * k);
      DoubleVector b1 = DoubleVector.fromArray(S, b, bAt + LANES + 2 * LANES * k);
      DoubleVector a0 = DoubleVector.broadcast(S, a[at]);
      c00 = a0.fma(b0, c00);
      c01 = a0.fma(b1, c01);
      DoubleVector a1 = DoubleVector.broadcast(S, a[at + 1]);
      c10 = a1.fma(b0, c10);
      c11 = a1.fma(b1, c11);
      DoubleVector a2 = DoubleVector.broadcast(S, a[at + 2]);
      c20 = a2.fma(b0, c20);
      c21 = a2.fma(b1, c21);
      DoubleVector a3 = DoubleVector.broadcast(S, a[at + 3]);
      c30 = a3.fma(b0, c30);
      c31 = a3.fma(b1, c31);
    }
    c00.intoArray(t.c, t.cAt);
    c01.intoArray(t.c, t.cAt + LANES);
    c10.intoArray(t.c, t.cAt + t.cStep);
    c11.intoArray(t.c, t.cAt + t.cStep + LANES);
    c20.intoArray(t.c, t.cAt + 2 * t.cStep);
    c21.intoArray(t.c, t.cAt + 2 * t.cStep + LANES);
    c30.intoArray(t.c, t.cAt + 3 * t.cStep);
    c31.intoArray(t.c, t.cAt + 3 * t.cStep + LANES);
  }

  static void adjacentNarrow(Tile<double[]> t) {
    double[] a = t.a;
    double[] b = t.b;
    int[] offsets = t.offsets;
    int aAt = t.aAt;
    int bAt = t.bAt;
    DoubleVector c00 = DoubleVector.fromArray(S, t.start, t.startAt);
    DoubleVector c10 = DoubleVector.fromArray(S, t.start, t.startAt + t.startStep);
    DoubleVector c20 = DoubleVector.fromArray(S, t.start, t.startAt + 2 * t.startStep);
    DoubleVector c30 = DoubleVector.fromArray(S, t.start, t.startAt + 3 * t.startStep);
    for (int k = t.from, end = t.to; k < end; k++) {
      int at = aAt + offsets[k];
      DoubleVector b0 = DoubleVector.fromArray(S, b, bAt + k * LANES);
      DoubleVector a0 = DoubleVector.broadcast(S, a[at]);
      c00 = a0.fma(b0, c00);
      DoubleVector a1 = DoubleVector.broadcast(S, a[at + 1]);
      c10 = a1.fma(b0, c10);
      DoubleVector a2 = DoubleVector.broadcast(S, a[at + 2]);
      c20 = a2.fma(b0, c20);
      DoubleVector a3 = DoubleVector.broadcast(S, a[at + 3]);
      c30 = a3.fma(b0, c30);
    }
    c00.intoArray(t.c, t.cAt);
    c10.intoArray(t.c, t.cAt + t.cStep);
    c20.intoArray(t.c, t.cAt + 2 * t.cStep);
    c30.intoArray(t.c, t.cAt + 3 * t.cStep);
  }
}
