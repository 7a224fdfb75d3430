package dev.dkm.network.train;

import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.engine.Backend;
import dev.dkm.engine.Program;
import dev.dkm.engine.Workers;
import dev.dkm.engine.linalg.Factoriser;
import dev.dkm.network.output.Output;
import dev.dkm.network.trace.Architecture;
import dev.dkm.network.trace.Trace;
import dev.dkm.network.trace.Weights;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * What is being computed: with the architecture, enough to build the same program in another
 * process.
 *
 * @param shapes those of the weights, whose values reach a pass as its inputs
 * @param facts the values of those that decide the formula
 * @param batch rows in a step, or 0 when freezing
 */
public record ProgramSpec(
    Map<String, Shape> shapes,
    Map<String, Double> facts,
    int rows,
    int batch,
    List<RateGroup> learning,
    boolean learnsGrams) {
  static ProgramSpec of(
      Weights weights, int rows, int batch, Set<RateGroup> learning, boolean learnsGrams) {
    Map<String, Shape> shapes = new TreeMap<>();
    weights
        .values()
        .forEach((name, value) -> shapes.put(name, Shape.shared(value.rows(), value.columns())));
    return new ProgramSpec(
        shapes, weights.facts(), rows, batch, List.copyOf(learning), learnsGrams);
  }

  /** The program, for its passes only. */
  public Program program(Architecture architecture) {
    Map<String, Matrix> zeros = new HashMap<>();
    shapes.forEach(
        (name, shape) ->
            zeros.put(
                name,
                Matrix.filled(shape.height(), shape.columns(), facts.getOrDefault(name, 0.0))));
    Backend backend = architecture.backend(batch, Workers.SERIAL, Factoriser.plain());
    Output output =
        Output.of(
            architecture,
            new Weights(zeros, null),
            batch == 0 ? Trace.Mode.SETTLE : Trace.Mode.TRAIN,
            learnsGrams);
    return batch == 0
        ? Weights.program(output.trace().toFreeze(), backend)
        : new Loss(output, rows, batch, Set.copyOf(learning), backend).program();
  }
}
