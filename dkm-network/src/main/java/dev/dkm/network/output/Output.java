package dev.dkm.network.output;

import com.google.common.primitives.Doubles;
import dev.dkm.api.InputException;
import dev.dkm.api.data.Scaling;
import dev.dkm.api.internal.Prefixes;
import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Densities;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.ClassLikelihood;
import dev.dkm.api.spi.Given;
import dev.dkm.api.spi.Latent;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.api.spi.SideColumn;
import dev.dkm.api.spi.learner.Network;
import dev.dkm.api.spi.learner.Observation;
import dev.dkm.engine.graph.Graphs;
import dev.dkm.network.trace.Architecture;
import dev.dkm.network.trace.LayerScope;
import dev.dkm.network.trace.Leaf;
import dev.dkm.network.trace.Trace;
import dev.dkm.network.trace.Weights;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The last layer: the latent functions given the top kernel, and their fit to the targets. */
public abstract sealed class Output permits ExactOutput, OwnOutput, VariationalOutput {
  /** Enough rows for a likelihood to start from. */
  private static final int STARTING_ROWS = 10_000;

  private static final String SCALE = "latentScale";

  final Trace trace;
  final Blocks top;
  final Likelihood likelihood;
  final LayerScope scope;

  /** One-hot for classes. */
  final Expr targets;

  /** The latent functions that each target has. */
  final List<String> latentNames;

  /**
   * By target, the factor on the first latent function of a likelihood that takes its target
   * unscaled.
   */
  private final Map<Integer, Expr> scales = new HashMap<>();

  private final List<Expr> sides;
  private final List<Map<String, Double>> starts;

  /** By target and name, the constant prior means of the latent functions that have one. */
  private final Map<String, Expr> offsets = new HashMap<>();

  Output(Trace trace, Likelihood likelihood, Map<String, Given> givens) {
    this.trace = trace;
    this.top = trace.top();
    this.likelihood = likelihood;
    this.scope = new LayerScope(trace, Network.OUTPUT);
    this.targets = Leaf.Data.TARGETS.expr(Shape.row(trace.architecture().schema().outputs()));
    this.sides =
        IntStream.range(0, trace.architecture().schema().sides().size())
            .mapToObj(index -> new Leaf.Side(index).expr(Shape.row(1)))
            .toList();
    this.latentNames = latentNames(likelihood);
    this.starts = starts();
    declareOffsets();
    Expr any = Expr.of(0.5);
    for (int target = 0; target < count() && !givens.isEmpty(); target++) {
      LikelihoodScope own =
          parameters(target, known(Collections.nCopies(latentNames.size(), any)), index -> any);
      try {
        own.given(givens, () -> ((ScalarLikelihood) likelihood).logDensity(any, any, own));
      } catch (InputException e) {
        throw e.at("In likelihood '" + trace.architecture().likelihood().id() + "'");
      }
    }
  }

  /** Traces an architecture's layers, and the output on top of them. */
  public static Output of(
      Architecture architecture, Weights weights, Trace.Mode mode, boolean learnsGrams) {
    Likelihood likelihood =
        architecture.catalogue().create(Likelihood.class, architecture.likelihood());
    Trace trace = new Trace(architecture, weights, mode, learnsGrams);
    Map<String, Given> givens =
        new HashMap<>(architecture.catalogue().givens(architecture.likelihood()));
    for (String variance : variances(likelihood)) {
      givens.computeIfPresent(
          variance,
          (name, sd) -> sd.value() > 0 ? sd.converted(architecture.schema().unit(), 2) : sd);
    }
    if (architecture.output().isPresent()) {
      return new OwnOutput(trace, likelihood, givens, architecture.output().get());
    }
    return architecture.plan().exact() && likelihood.isConjugate()
        ? new ExactOutput(trace, likelihood, givens)
        : new VariationalOutput(trace, likelihood, givens);
  }

  /** A finished model, for predicting. */
  public static Output of(Architecture architecture, Map<String, Matrix> weights) {
    return of(architecture, new Weights(weights, null), Trace.Mode.PREDICT, true);
  }

  /** As {@link ScalarLikelihood#variances}. */
  public static Set<String> variances(Likelihood likelihood) {
    return likelihood instanceof ScalarLikelihood scalar ? scalar.variances() : Set.of();
  }

  /** Each target's latent functions in turn, or one for all classes. */
  public abstract List<Latent> latents();

  /**
   * A factor F of the first latent function's covariance between rows. With inducing points, F F'
   * is added to what those leave open; on the training rows themselves, it is taken off the top
   * kernel.
   */
  public abstract Expr factor(int target);

  /**
   * The names under which a model on its training rows keeps their targets, and then their side
   * columns.
   */
  public static List<String> kept(Architecture architecture) {
    return Stream.concat(
            Stream.of("targets"),
            architecture.schema().sides().stream()
                .map(
                    name ->
                        name.equals(SideColumn.KNOWN_NOISE.option().name())
                            ? "knownNoise"
                            : "side." + name))
        .toList();
  }

  /** The objective without the other layers' penalties, estimated from a batch. */
  abstract Expr objective(int rows, int batch);

  /** The negative objective for each of {@code rows} rows, estimated from a batch. */
  public Expr loss(int rows, int batch) {
    return trace.loss(objective(rows, batch), rows);
  }

  public Trace trace() {
    return trace;
  }

  public Likelihood likelihood() {
    return likelihood;
  }

  /** The number of targets, or 1 for classes. */
  public final int count() {
    return likelihood instanceof ScalarLikelihood scalar && !scalar.support().isClass()
        ? targets.columns()
        : 1;
  }

  /** The likelihood for one target, with its learned values in place. */
  public TrainedLikelihood trained(int target) {
    List<String> sideNames = trace.architecture().schema().sides();
    List<String> extras = Stream.concat(latentNames.stream().skip(1), sideNames.stream()).toList();
    List<Expr> arguments =
        IntStream.range(0, 2 + extras.size())
            .mapToObj(index -> new Leaf.Side(index).expr(Shape.SCALAR))
            .toList();
    int firstSide = 1 + latentNames.size();
    LikelihoodScope parameters =
        parameters(
            target,
            known(arguments.subList(1, firstSide)),
            index -> arguments.get(firstSide + index));
    Expr density = Expr.of(Double.NaN);
    if (likelihood instanceof ScalarLikelihood scalar) {
      density = scalar.logDensity(arguments.get(0), arguments.get(1), parameters);
    } else {
      // This declares its parameters.
      Objects.requireNonNull(expectedLogProbability(targets, new Latent(targets, top.t())));
    }
    Map<String, Double> learned = new HashMap<>(Map.of("classes", (double) parameters.classes()));
    likelihood.sideColumns().forEach(side -> learned.put(side.option().name(), 0.0));
    learned.putAll(trace.learned(parameters.prefix()));
    return new TrainedLikelihood(
        likelihood,
        likelihood.isConjugate() ? Observation.GAUSSIAN : trace.architecture().likelihood().id(),
        trace.weights().formula(density, arguments),
        learned,
        extras,
        new double[extras.size()],
        1);
  }

  /** The penalty on the output's own distribution, where training has one apart from the fit. */
  public Optional<Expr> divergence() {
    return Optional.empty();
  }

  /** {@code E log p(y | f)} under a class likelihood. */
  public Expr expectedLogProbability(Expr oneHot, Latent f) {
    return ((ClassLikelihood) likelihood)
        .expectedLogProbability(
            oneHot, f.mean(), f.variance(), parameters(0, List.of(f), this::side));
  }

  /** {@code E log p(y | f)} by a scalar likelihood's closed form, if it has one. */
  public Optional<Expr> closedForm(Expr y, List<Latent> f, int target, IntFunction<Expr> side) {
    Latent first = f.get(0);
    return likelihood.isConjugate()
        ? Optional.of(
            Densities.logNormal(
                y.minus(first.mean()).square().plus(first.variance()), noise(target, side)))
        : ((ScalarLikelihood) likelihood)
            .expectedLogDensity(y, first.mean(), first.variance(), parameters(target, f, side));
  }

  /** {@code E log p(y | f)} from a scalar likelihood's density alone. */
  public Expr quadrature(Expr y, List<Latent> f, int target, IntFunction<Expr> side) {
    Function<List<Expr>, Expr> density =
        values ->
            ((ScalarLikelihood) likelihood)
                .logDensity(y, values.get(0), parameters(target, known(values), side));
    // A vector of parameters needs the columns that the points would otherwise lie along.
    List<Expr> one =
        f.stream().map(latent -> new Leaf.Side(-1).expr(latent.mean().shape())).toList();
    boolean entrywise =
        Graphs.dependents(density.apply(one), one).stream().allMatch(expr -> expr.columns() == 1);
    return entrywise ? Quadrature.expectation(f, density) : Quadrature.pointByPoint(f, density);
  }

  /** A side column of the rows that are streamed. */
  final Expr side(int index) {
    return sides.get(index);
  }

  /** A conjugate likelihood's noise, with any that is known added. */
  final Expr noise(int target, IntFunction<Expr> side) {
    Expr learned =
        ((ScalarLikelihood) likelihood)
            .conjugateNoise()
            .orElseThrow()
            .apply(parameters(target, List.of(), side));
    int known = index(SideColumn.KNOWN_NOISE);
    return known < 0 ? learned : side.apply(known).plus(learned);
  }

  /** The rows' weights for a target, if they have any. */
  final Optional<Expr> weights(int target, IntFunction<Expr> side) {
    return IntStream.of(
            index(SideColumn.WEIGHT),
            trace.architecture().schema().sides().indexOf(Architecture.LABELLED),
            trace.architecture().schema().sides().indexOf(SideColumn.FILLED + target))
        .filter(index -> index >= 0)
        .mapToObj(side)
        .reduce(Expr::times);
  }

  /**
   * The noise that gives a conjugate posterior under the rows' weights: twice the weight is half
   * the variance.
   */
  final Expr weightedNoise(int target, IntFunction<Expr> side) {
    Expr noise = noise(target, side);
    return weights(target, side).map(noise::div).orElse(noise);
  }

  /** A target's values, as a column. */
  final Expr y(int target) {
    return count() < targets.columns()
        ? Matrices.product(targets, Expr.of(Matrix.of(targets.columns(), 1, (i, j) -> i)))
        : Matrices.column(targets, target);
  }

  /** A run that is resumed keeps the offsets that it has, whatever the likelihood now says. */
  private void declareOffsets() {
    Set<String> saved = Prefixes.strip(scope.prefix(), trace.weights().values()).keySet();
    for (int target = 0; target < count(); target++) {
      Double scale = starts.get(target).get(SCALE);
      if (scale != null || saved.contains(SCALE + target)) {
        scales.put(
            target, scope.initial(SCALE + target, 0, () -> Expr.of(Objects.requireNonNull(scale))));
      }
      for (String latent : latentNames) {
        String name = "offset" + target + "." + latent;
        double start = starts.get(target).getOrDefault(latent, 0.0);
        if (saved.contains(name) || (saved.isEmpty() && start != 0)) {
          offsets.put(target + "." + latent, scope.initial(name, 0, () -> Expr.of(start)));
        }
      }
    }
  }

  private Optional<Expr> offset(int target, String latent) {
    return Optional.ofNullable(offsets.get(target + "." + latent));
  }

  /** The first latent function's values, measured from its prior mean. */
  final Expr centred(Expr values, int target) {
    return offset(target, latentNames.get(0)).map(values::minus).orElse(values);
  }

  /** A latent function's mean, given the part that the kernel explains. */
  final Expr shifted(Expr mean, int target, String latent) {
    return offset(target, latent).map(mean::plus).orElse(mean);
  }

  /** A latent function in the likelihood's units, given the part that the kernel explains. */
  final Latent placed(Expr mean, Expr variance, int target, int latent) {
    Expr scale = latent == 0 ? scales.get(target) : null;
    return new Latent(
        shifted(scale == null ? mean : mean.times(scale), target, latentNames.get(latent)),
        scale == null ? variance : variance.times(scale.square()));
  }

  final LikelihoodScope parameters(int target, List<Latent> f, IntFunction<Expr> side) {
    Map<String, Latent> further = new HashMap<>();
    for (int k = 1; k < f.size(); k++) {
      further.put(latentNames.get(k), f.get(k));
    }
    return new LikelihoodScope(
        trace,
        likelihood,
        "likelihood" + target + "/",
        starts.get(target),
        column -> {
          if (!likelihood.sideColumns().contains(column)) {
            throw new InputException(
                "The likelihood reads the side column %s; list it in sideColumns().",
                column.option());
          }
          return index(column) < 0 ? Expr.of(0) : side.apply(index(column));
        },
        further);
  }

  final int index(SideColumn column) {
    return trace.architecture().schema().sides().indexOf(column.option().name());
  }

  private List<Map<String, Double>> starts() {
    if (!(likelihood instanceof ScalarLikelihood scalar) || !trace.weights().hasSource()) {
      return Collections.nCopies(count(), Map.of());
    }
    Matrix sample = trace.weights().sample(targets, STARTING_ROWS);

    return IntStream.range(0, count())
        .mapToObj(
            target ->
                start(
                    scalar,
                    IntStream.range(0, sample.rows())
                        .mapToDouble(
                            row ->
                                count() < sample.columns()
                                    ? Doubles.indexOf(sample.row(row), 1)
                                    : sample.get(row, target))
                        .toArray()))
        .toList();
  }

  private Map<String, Double> start(ScalarLikelihood scalar, double[] y) {
    Map<String, Double> start = new HashMap<>(scalar.start(y));
    if (scalar.support() == ScalarLikelihood.Support.UNSCALED
        && !start.containsKey(latentNames.get(0))) {
      Scaling scaling = Scaling.of(y);
      start.put(latentNames.get(0), scaling.mean());
      if (scaling.sd() > 0 && !scalar.isConjugate()) {
        start.put(SCALE, scaling.sd());
      }
    }
    return start;
  }

  private static List<Latent> known(List<Expr> values) {
    return values.stream().map(value -> new Latent(value, Expr.of(0))).toList();
  }

  private static List<String> latentNames(Likelihood likelihood) {
    List<String> names =
        likelihood instanceof ScalarLikelihood scalar ? scalar.latents() : List.of("f");
    int most = likelihood.isConjugate() ? 1 : Quadrature.MOST_LATENTS;
    if (names.isEmpty() || names.size() > most || Set.copyOf(names).size() < names.size()) {
      throw new InputException(
          "The likelihood lists the latent functions %s; give it from 1 to %d, with distinct"
              + " names.",
          names, most);
    }
    return names;
  }
}
