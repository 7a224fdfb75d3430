package dev.dkm.network.train;

import com.google.common.collect.Maps;
import dev.dkm.api.NumericalException;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Optimiser;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.engine.Backend;
import dev.dkm.engine.Feed;
import dev.dkm.engine.Program;
import dev.dkm.engine.Workers;
import dev.dkm.engine.graph.Gradients;
import dev.dkm.engine.graph.Graphs;
import dev.dkm.network.output.Output;
import dev.dkm.network.trace.Leaf;
import dev.dkm.network.trace.Trace;
import dev.dkm.network.trace.Weights;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/** A network's loss and gradient as a function of one flat vector: what an optimiser sees. */
public final class Loss implements Optimiser.Objective {
  /** With fewer parameters, a second thread costs more than it saves. */
  private static final int PARALLEL_SIZE = 20_000;

  private final Weights weights;
  private final Map<String, Optimiser.Parameter> slices = new LinkedHashMap<>();
  private final Program program;
  private final Workers workers;
  private final double[] gradient;
  private final Set<Expr> written = new HashSet<>();
  private final KeyedRandom random = new KeyedRandom();
  private Program.Streamer streamer = Program.local(Feed.EMPTY, Workers.SERIAL);
  private long key;
  private String failure = "";

  /** The loss by the parameters in some rate groups; the others stay as they are. */
  public Loss(Output output, int rows, int batch, Set<RateGroup> learning, Backend backend) {
    Trace trace = output.trace();
    this.weights = trace.weights();
    Expr loss = output.loss(rows, batch);
    List<Expr> variables = new ArrayList<>();
    int size = 0;
    for (Map.Entry<String, RateGroup> parameter : trace.groups().entrySet()) {
      if (learning.contains(parameter.getValue())) {
        Expr leaf = trace.leaf(parameter.getKey());
        variables.add(leaf);
        slices.put(
            parameter.getKey(), new Optimiser.Parameter(size, leaf.shape(), parameter.getValue()));
        size = Math.addExact(size, leaf.shape().size());
      }
    }
    program =
        new Program(
            Stream.concat(Stream.of(loss), Gradients.of(loss, variables).stream()).toList(),
            backend);
    gradient = new double[size];
    workers = size < PARALLEL_SIZE ? Workers.SERIAL : backend.workers();
  }

  public Program program() {
    return program;
  }

  /** The parameters, in the order in which they lie in the vector. */
  public Map<String, Shape> shapes() {
    return Maps.transformValues(slices, Optimiser.Parameter::shape);
  }

  /** Sets the batch and the key of the noise, until the next call. */
  public void use(Program.Streamer batch, long noiseKey) {
    streamer = batch;
    key = noiseKey;
  }

  /** The weights as a vector. */
  public double[] point() {
    double[] point = new double[gradient.length];
    slices.forEach(
        (name, slice) ->
            System.arraycopy(
                Graphs.at(weights.values(), name).toArray(),
                0,
                point,
                slice.offset(),
                slice.shape().size()));
    return point;
  }

  /** Writes a vector back into the weights. */
  public void store(double[] point) {
    slices.forEach(
        (name, slice) ->
            weights.values().put(name, Weights.matrix(slice.shape(), point, slice.offset())));
  }

  /** Writes each parameter's rate. */
  public void rates(Map<RateGroup, Double> peak, double factor, double[] into) {
    slices
        .values()
        .forEach(
            slice ->
                Arrays.fill(
                    into,
                    slice.offset(),
                    slice.offset() + slice.shape().size(),
                    Graphs.at(peak, slice.group()) * factor));
  }

  /** Why the last NaN arose. */
  public String failure() {
    return failure;
  }

  @Override
  public double evaluate(double[] point) {
    List<double[]> results;
    try {
      results = program.run((leaf, into) -> write(leaf, point, into), streamer);
    } catch (NumericalException e) {
      return fail(String.valueOf(e.getMessage()));
    }
    if (!Double.isFinite(results.get(0)[0])) {
      return fail("the loss is " + results.get(0)[0]);
    }
    List<Optimiser.Parameter> all = parameters();
    double[] faults = new double[all.size()];
    inParallel(all.size(), i -> faults[i] = keep(results.get(i + 1), all.get(i)));
    for (int i = 0; i < faults.length; i++) {
      if (faults[i] != 0) {
        return fail("the gradient of " + List.copyOf(slices.keySet()).get(i) + " is " + faults[i]);
      }
    }
    return results.get(0)[0];
  }

  /** Copies one parameter's gradient, and returns an entry that is not finite, or 0. */
  private double keep(double[] part, Optimiser.Parameter slice) {
    System.arraycopy(part, 0, gradient, slice.offset(), slice.shape().size());
    for (int i = slice.shape().size() - 1; i >= 0; i--) {
      if (!Double.isFinite(part[i])) {
        return part[i];
      }
    }
    return 0;
  }

  @Override
  public void inParallel(int count, IntConsumer task) {
    workers.forEach(count, (worker, index) -> task.accept(index));
  }

  @Override
  public double[] gradient() {
    return gradient;
  }

  @Override
  public List<Optimiser.Parameter> parameters() {
    return List.copyOf(slices.values());
  }

  private double fail(String reason) {
    failure = reason;
    return Double.NaN;
  }

  private void write(Expr leaf, double[] point, double[] into) {
    Optimiser.Parameter slice =
        Leaf.of(leaf) instanceof Leaf.Stored stored ? slices.get(stored.name()) : null;
    if (slice != null) {
      System.arraycopy(point, slice.offset(), into, 0, slice.shape().size());
    } else if (Leaf.of(leaf) instanceof Leaf.Noise noise) {
      noise.fill(random, key, -1, into, leaf.shape().size());
    } else if (written.add(leaf)) {
      weights.write(leaf, into);
    }
  }
}
