package dev.dkm.network.trace;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.engine.Backend;
import dev.dkm.engine.Feed;
import dev.dkm.engine.Program;
import dev.dkm.engine.graph.Graphs;
import dev.dkm.engine.graph.ScalarFormula;
import dev.dkm.engine.graph.Simplifier;
import dev.dkm.engine.graph.Unrolling;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A model's parameters and saved state by name, and the means to make those that are missing. */
public final class Weights {
  /**
   * Where new values come from.
   *
   * @param sample gives up to so many training examples, in a fixed order
   */
  public record Source(long seed, IntFunction<Feed> sample, Backend backend, Listener listener) {}

  private final Map<String, Matrix> values;
  private final @Nullable Source source;
  private final Map<String, Double> facts = new TreeMap<>();
  private volatile boolean read;

  /** Without a source, a missing value is an error. */
  public Weights(Map<String, Matrix> values, @Nullable Source source) {
    this.values = new TreeMap<>(values);
    this.source = source;
  }

  public static Matrix matrix(Shape shape, double[] values, int at) {
    return Matrix.of(
        shape.height(), shape.columns(), (i, j) -> values[at + i * shape.columns() + j]);
  }

  /** The value of a formula of constants, in plain Java. */
  public static Matrix constant(Expr formula) {
    return new Weights(Map.of(), null).value(formula);
  }

  /** The program that {@link #evaluate} runs. */
  public static Program program(List<Expr> exprs, Backend backend) {
    return new Program(Simplifier.fold(exprs), backend);
  }

  /** Whether missing values can be made, as they can in training. */
  public boolean hasSource() {
    return source != null;
  }

  /** Whether any value has been worked out from them, which a trace may then hold as a constant. */
  public boolean wereRead() {
    return read;
  }

  /** The live map. */
  public Map<String, Matrix> values() {
    return values;
  }

  /** The saved numbers that have decided what formula is traced. */
  public Map<String, Double> facts() {
    return new TreeMap<>(facts);
  }

  double fact(String name) {
    return facts.computeIfAbsent(name, key -> Graphs.at(values, key).get(0, 0));
  }

  /** Writes a stored leaf's value, as {@link Program} asks. */
  public void write(Expr leaf, double[] into) {
    if (Leaf.of(leaf) instanceof Leaf.Lazy lazy) {
      System.arraycopy(lazy.value().get().toArray(), 0, into, 0, leaf.shape().size());
      return;
    }
    if (!(Leaf.of(leaf) instanceof Leaf.Stored stored)) {
      throw new InputException(
          "A layer uses noise outside training; ask LayerContext.isTraining first.");
    }
    System.arraycopy(Graphs.at(values, stored.name()).toArray(), 0, into, 0, leaf.shape().size());
  }

  /** The current values of shared expressions. */
  public List<Matrix> evaluate(List<Expr> exprs, Feed feed, Backend backend) {
    return evaluate(exprs, Program.local(feed, backend.workers()), backend);
  }

  public List<Matrix> evaluate(List<Expr> exprs, Program.Streamer feed, Backend backend) {
    if (exprs.stream().anyMatch(expr -> !expr.shape().isShared())) {
      throw new InputException("Saved state must be shared; sum it over the data first.");
    }
    read = true;
    List<double[]> results = program(exprs, backend).run(this::write, feed);
    return IntStream.range(0, exprs.size())
        .mapToObj(i -> matrix(exprs.get(i).shape(), results.get(i), 0))
        .toList();
  }

  /** A scalar formula of some arguments, with the parameters' present values in place. */
  public ScalarFormula formula(Expr formula, List<Expr> arguments) {
    return new ScalarFormula(
        Unrolling.of(formula, arguments, this::value),
        arguments,
        leaf -> Graphs.at(values, ((Leaf.Stored) Leaf.of(leaf)).name()).get(0, 0));
  }

  /** The current value of an expression that reads no data, on one thread. */
  public Matrix value(Expr expr) {
    return evaluate(List.of(expr), Feed.EMPTY, Backend.serial()).get(0);
  }

  /** The current value of an expression that reads no data, for an initialiser. */
  Matrix evaluate(Expr expr) {
    return evaluate(List.of(expr), Feed.EMPTY, Objects.requireNonNull(source).backend()).get(0);
  }

  Expr leaf(String name, Function<Source, Matrix> initial) {
    Matrix value = values.get(name);
    if (value == null) {
      if (source == null) {
        throw new InputException(
            "The model has no value for '%s'; use the version of the plugin that trained it.",
            name);
      }
      value = initial.apply(source);
      values.put(name, value);
    }
    return new Leaf.Stored(name).expr(Shape.shared(value.rows(), value.columns()));
  }

  /** One part of up to {@code count} examples, a row each. */
  public Matrix sample(Expr leaf, int count) {
    return matrix(
        leaf,
        Objects.requireNonNull(source, "Only an initialiser may ask for a sample")
            .sample()
            .apply(count));
  }

  /** One part of some examples, a row each. */
  public static Matrix matrix(Expr leaf, Feed feed) {
    double[] row = new double[leaf.shape().size()];
    Feed.Scratch scratch = new Feed.Scratch(row.length);
    return Matrix.of(
        feed.size(),
        row.length,
        (i, j) -> {
          if (j == 0) {
            feed.fill(leaf, i, row, scratch);
          }
          return row[j];
        });
  }

  void note(String message) {
    if (source != null) {
      source.listener().note(message);
    }
  }
}
