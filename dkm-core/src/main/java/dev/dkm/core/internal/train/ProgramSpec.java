package dev.dkm.core.internal.train;

import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.core.internal.network.Architecture;
import dev.dkm.core.internal.network.Network;
import dev.dkm.core.internal.network.Weights;
import dev.dkm.core.internal.output.Output;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.engine.Backend;
import dev.dkm.engine.Program;
import dev.dkm.engine.Workers;
import dev.dkm.engine.linalg.Factoriser;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * What is being computed, in enough detail to build the same program in another process.
 *
 * @param shapes those of the weights, whose values reach a pass as its inputs
 * @param facts the values of those that decide the formula
 * @param batch rows in a step, or 0 when freezing
 */
public record ProgramSpec(
    Architecture architecture,
    Map<String, Shape> shapes,
    Map<String, Double> facts,
    int rows,
    int batch,
    List<RateGroup> learning,
    boolean learnsGrams) {
  public static Map<String, Shape> shapes(Weights weights) {
    Map<String, Shape> shapes = new TreeMap<>();
    weights
        .values()
        .forEach((name, value) -> shapes.put(name, Shape.shared(value.rows(), value.columns())));
    return shapes;
  }

  /** The program, for its passes only. */
  public Program program(Registry registry) {
    Map<String, Matrix> zeros = new HashMap<>();
    shapes.forEach(
        (name, shape) ->
            zeros.put(
                name,
                Matrix.filled(shape.height(), shape.columns(), facts.getOrDefault(name, 0.0))));
    Weights weights = new Weights(zeros, null);
    Backend backend = architecture.backend(batch, Workers.SERIAL, Factoriser.plain());
    Output output =
        Output.trace(
            registry,
            architecture,
            weights,
            batch == 0 ? Network.Mode.SETTLE : Network.Mode.TRAIN,
            learnsGrams);
    return batch == 0
        ? Weights.program(output.network().toFreeze(), backend)
        : new Loss(output, rows, batch, Set.copyOf(learning), backend).program();
  }
}
