package dev.dkm.network.optimise;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Shape;
import dev.dkm.api.math.Sums;
import dev.dkm.api.spi.Optimiser;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Settings;
import dev.dkm.engine.Backend;
import dev.dkm.engine.Feed;
import dev.dkm.engine.Program;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Muon (Jordan et al. 2024) for convolutions' patches and mixing weights, and Adam for the rest. A
 * matrix moves along its momentum with the singular values evened out, so that weak directions
 * learn as fast as strong ones.
 */
final class Muon implements Optimiser {
  /** An odd quintic that, repeated, carries singular values in (0, 1] to near 1. */
  private static final double[] QUINTIC = {3.4445, -4.775, 2.0315};

  private static final int ROUNDS = 5;

  /** The typical entry of one of Adam's moves, which lets both take the same rates. */
  private static final double MOVE = 0.3;

  /** The shares of a linear schedule in which the rates rise, and fall. */
  private static final double RISE = 0.02;

  private static final double FALL = 0.9;

  private final Adam adam;
  private final double momentum;
  private final double decay;

  /**
   * Whether each move starts from weights of unit mean square, so that the rate is a relative one.
   */
  private final boolean renormalise;

  /** Whether rates fall in a straight line after a brief rise, and not as a cosine. */
  private final boolean linear;

  /** By the parameter's offset, since they run at once. */
  private final Map<Integer, Program> programs = new ConcurrentHashMap<>();

  Muon(Adam adam, double momentum, double decay, boolean renormalise, boolean linear) {
    this.adam = adam;
    this.momentum = momentum;
    this.decay = decay;
    this.renormalise = renormalise;
    this.linear = linear;
  }

  static Muon of(Settings settings) {
    Adam adam = Adam.of(settings);
    return new Muon(
        adam,
        settings.number("momentum", adam.beta1(), 0, 0.9999),
        settings.number("decay", 0, 0, 1),
        settings.flag("renormalise", false),
        settings.flag("linear", false));
  }

  @Override
  public int stateSize(int parameterCount) {
    return adam.stateSize(parameterCount);
  }

  @Override
  public double schedule(double done) {
    return linear
        ? Math.min(1, Math.min(done / RISE, (1 - done) / FALL))
        : Optimiser.super.schedule(done);
  }

  @Override
  public double step(Objective objective, double[] point, double[] state, double[] rates) {
    double value = objective.evaluate(point);
    double[] gradient = objective.gradient();
    state[2 * point.length]++;
    List<Parameter> largestFirst =
        objective.parameters().stream()
            .sorted(Comparator.comparingInt(parameter -> -parameter.shape().size()))
            .toList();
    objective.inParallel(
        largestFirst.size(), i -> move(largestFirst.get(i), gradient, point, state, rates));
    return value;
  }

  private void move(
      Parameter parameter, double[] gradient, double[] point, double[] state, double[] rates) {
    int at = parameter.offset();
    int size = parameter.shape().size();
    if (parameter.group() != RateGroup.MIXING) {
      adam.move(at, at + size, gradient, point, state, rates);
      return;
    }
    double[] move =
        programs
            .computeIfAbsent(at, key -> evened(parameter.shape()))
            .run(
                (leaf, into) -> {
                  for (int i = 0; i < size; i++) {
                    state[at + i] = momentum * state[at + i] + gradient[at + i];
                    into[i] = momentum * state[at + i] + gradient[at + i];
                  }
                },
                Feed.EMPTY)
            .get(0);
    double scale = renormalise ? 1 / rootMeanSquare(point, at, size) : 1;
    for (int i = 0; i < size; i++) {
      point[at + i] *= scale;
      point[at + i] -= rates[at + i] * (move[i] + decay * point[at + i]);
    }
  }

  private static double rootMeanSquare(double[] values, int at, int size) {
    double sum = Double.MIN_NORMAL;
    for (int i = at; i < at + size; i++) {
      sum += values[i] * values[i];
    }
    return Math.sqrt(sum / size);
  }

  /** {@code (X X')^(-1/2) X} roughly, by Newton-Schulz rounds on the small square matrix alone. */
  private static Program evened(Shape shape) {
    Expr x = Program.input("momentum", shape);
    Expr gram = Matrices.outer(x);
    Expr norm = Sums.total(gram.square()).sqrt().max(1e-300);
    Expr a = gram.div(norm);
    Expr all =
        Expr.of(MOVE * Math.sqrt(Math.max(shape.height(), shape.columns()))).div(norm.sqrt());
    for (int round = 0; round < ROUNDS; round++) {
      Expr factor =
          Matrices.addDiagonal(
              Matrices.outer(a).times(QUINTIC[2]).plus(a.times(QUINTIC[1])), Expr.of(QUINTIC[0]));
      all = round == 0 ? factor.times(all) : Matrices.product(factor, all);
      a = Matrices.congruence(factor, a);
    }
    return new Program(List.of(Matrices.product(all, x)), Backend.serial());
  }
}
