package dev.dkm.core.distributed;

import dev.dkm.api.Options;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.internal.format.ArchitectureEntry;
import dev.dkm.core.internal.network.Architecture;
import dev.dkm.core.internal.train.ProgramSpec;
import java.io.Serial;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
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
  record Description(
      ArchitectureEntry architecture,
      Map<String, Shape> shapes,
      Map<String, Double> facts,
      int rows,
      int batch,
      List<RateGroup> learning,
      boolean learnsGrams,
      List<Spec> augmentations,
      Map<String, Object> options) {
    static Description of(ProgramSpec spec, List<Spec> augmentations, Options options) {
      return new Description(
          spec.architecture().toEntry(),
          spec.shapes(),
          spec.facts(),
          spec.rows(),
          spec.batch(),
          spec.learning(),
          spec.learnsGrams(),
          augmentations,
          options.asMap());
    }

    ProgramSpec spec() {
      return new ProgramSpec(
          Architecture.of(architecture), shapes, facts, rows, batch, learning, learnsGrams);
    }
  }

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
