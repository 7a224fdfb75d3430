package dev.dkm.spark.internal;

import dev.dkm.network.train.ProgramSpec;
import java.io.Serial;
import java.io.Serializable;
import java.util.stream.Stream;

/** What one streaming pass asks of every shard. */
public final class PassRequest implements Serializable {
  @Serial private static final long serialVersionUID = 1;

  final byte[] program;
  final int pass;
  final double[][] inputs;

  /** The groups to stream; none means all. */
  final int[] groups;

  /** How many ids there are. */
  final int ids;

  final long noiseKey;

  /** A program in enough detail for another process to build it, as JSON holds it. */
  record Description(Fitting fitting, ProgramSpec program) {}

  PassRequest(byte[] program, int pass, double[][] inputs, int[] groups, int ids, long noiseKey) {
    this.program = program;
    this.pass = pass;
    this.inputs = inputs;
    this.groups = groups;
    this.ids = ids;
    this.noiseKey = noiseKey;
  }

  /** Adds one answer to another, and returns that. */
  public static double[][] add(double[][] totals, double[][] sums) {
    for (int i = 0; i < sums.length; i++) {
      for (int j = 0; j < sums[i].length; j++) {
        totals[i][j] += sums[i][j];
      }
    }
    return totals;
  }

  /** The size of the numbers that go to a shard, and of an answer. */
  public long bytes(double[][] answer) {
    return Stream.concat(Stream.of(inputs), Stream.of(answer))
        .mapToLong(values -> (long) Double.BYTES * values.length)
        .sum();
  }
}
