package dev.dkm.advice;

import com.google.common.collect.ObjectArrays;
import java.util.stream.IntStream;

/**
 * What a model makes of some rows: each target's function as a Gaussian, by row and then target. A
 * classifier's deviation is what a label would teach.
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing changes them.
record Beliefs(double[][] means, double[][] sds) {
  static final Beliefs NONE = new Beliefs(new double[0][], new double[0][]);

  int size() {
    return means.length;
  }

  Beliefs select(int... rows) {
    return new Beliefs(
        IntStream.of(rows).mapToObj(row -> means[row]).toArray(double[][]::new),
        IntStream.of(rows).mapToObj(row -> sds[row]).toArray(double[][]::new));
  }

  Beliefs plus(Beliefs more) {
    return new Beliefs(
        ObjectArrays.concat(means, more.means, double[].class),
        ObjectArrays.concat(sds, more.sds, double[].class));
  }
}
