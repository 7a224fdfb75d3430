package dev.dkm.core.internal.model;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import dev.dkm.api.InputException;
import dev.dkm.api.JointPrediction;
import dev.dkm.api.Listener;
import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Scaling;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Picks;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.core.internal.blend.EnsemblePredictions;
import dev.dkm.core.internal.blend.Mixture;
import dev.dkm.engine.graph.Graphs;
import dev.dkm.network.trace.Weights;
import java.util.Arrays;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A regression's noiseless function at several rows together. An ensemble is a mixture of its
 * members, and a blend is one component. Each component has its members' correlations, and the
 * calibrated variances of the single predictions.
 */
final class Joint {
  /** Up to twice this many rows are drawn together, and more in blocks of this size. */
  private static final int BLOCK = 192;

  /** Keeps equal rows from making a correlation matrix singular. */
  private static final double RIDGE = 1e-9;

  private final TrainedModel model;
  private final Rows examples;
  private final EnsemblePredictions predictions;
  private final List<Member> members;

  Joint(TrainedModel model, Dataset data) {
    if (model.info().task() != Task.REGRESSION) {
      throw new InputException(
          "Draws and joint predictions need a regression; predict gives a classifier's"
              + " probabilities.");
    }
    if (model.encoder().encoding().kernel().isPresent()) {
      throw new InputException(
          "The model takes %s, which has no entries between new rows; predict them one by one.",
          model.encoder().encoding().noun());
    }
    this.model = model;
    this.examples = model.encoder().encode(data, Listener.SILENT);
    this.predictions = model.predict(examples, Options.DEFAULTS);
    this.members = model.info().all().subList(0, model.info().members());
  }

  JointPrediction prediction() {
    int targets = model.info().targets().size();
    return new JointPrediction(
        Matrix.of(
            examples.size(), targets, (row, target) -> predictions.estimate(row, target).mean()),
        IntStream.range(0, targets).mapToObj(this::covariance).toList());
  }

  private Matrix covariance(int target) {
    int[] rows = IntStream.range(0, examples.size()).toArray();
    List<Mixture> single = estimates(rows, target);
    double[] centre =
        single.stream()
            .mapToDouble(
                mixture ->
                    IntStream.range(0, components())
                        .mapToDouble(c -> mixture.part(c).mean())
                        .average()
                        .orElseThrow())
            .toArray();
    double[] sum = new double[rows.length * rows.length];
    for (int component = 0; component < components(); component++) {
      int c = component;
      add(
          sum,
          1,
          rescaled(latent(c, rows, target), i -> Math.sqrt(single.get(i).part(c).modelVariance())),
          i -> single.get(i).part(c).mean() - centre[i]);
    }
    for (int i = 0; i < sum.length; i += rows.length + 1) {
      sum[i] *= 1 + RIDGE;
    }
    return rescaled(Matrix.of(rows.length, rows.length, sum), i -> single.get(i).modelSd());
  }

  Matrix draws(int target, int count, long seed) {
    Optional<Matrix> own =
        members.size() > 1
            ? Optional.empty()
            : members.get(0).predictor().draws(examples, target, count, seed);
    if (own.isEmpty()) {
      return inBlocks(target, count, seed);
    }
    List<Mixture> single = estimates(IntStream.range(0, examples.size()).toArray(), target);
    return Matrix.of(
        single.size(), count, (row, draw) -> single.get(row).draw(0, own.get().get(row, draw)));
  }

  /**
   * Each block of neighbouring rows is drawn given the block before it, and given a first block
   * that is spread over all rows.
   */
  private Matrix inBlocks(int target, int count, long seed) {
    List<int[]> blocks = blocks();
    Random random = new Random(KeyedRandom.key(seed, target));
    int[] picks = random.ints(count, 0, components()).toArray();
    double[][] standard = new double[examples.size()][count];
    double[][] values = new double[examples.size()][count];
    for (int b = 0; b < blocks.size(); b++) {
      int[] known =
          b == 0
              ? new int[0]
              : b == 1 ? blocks.get(0) : Ints.concat(blocks.get(0), blocks.get(b - 1));
      int[] block = blocks.get(b);
      List<Mixture> single = estimates(block, target);
      for (int component : IntStream.of(picks).distinct().sorted().toArray()) {
        int[] own = IntStream.range(0, count).filter(draw -> picks[draw] == component).toArray();
        Matrix drawn =
            conditional(
                rescaled(latent(component, Ints.concat(known, block), target), i -> 1),
                Matrix.of(known.length, own.length, (i, j) -> standard[known[i]][own[j]]),
                random);
        for (int i = 0; i < block.length; i++) {
          for (int j = 0; j < own.length; j++) {
            standard[block[i]][own[j]] = drawn.get(known.length + i, j);
            values[block[i]][own[j]] = single.get(i).draw(component, standard[block[i]][own[j]]);
          }
        }
      }
    }
    return Matrix.of(values);
  }

  /** Draws with a correlation matrix, whose first rows have known values. */
  private static Matrix conditional(Matrix correlation, Matrix known, Random random) {
    Matrix root =
        Weights.constant(
            Matrices.cholesky(Matrices.addDiagonal(Expr.of(correlation), Expr.of(RIDGE))));
    double[][] white = new double[root.rows()][];
    for (int i = 0; i < white.length; i++) {
      white[i] =
          i < known.rows()
              ? known.row(i)
              : DoubleStream.generate(random::nextGaussian).limit(known.columns()).toArray();
      for (int k = 0; i < known.rows() && k <= i; k++) {
        for (int j = 0; j < known.columns(); j++) {
          white[i][j] =
              k < i ? white[i][j] - root.get(i, k) * white[k][j] : white[i][j] / root.get(i, i);
        }
      }
    }
    return Weights.constant(Matrices.product(Expr.of(root), Expr.of(Matrix.of(white))));
  }

  private List<int[]> blocks() {
    int n = examples.size();
    int[] all = IntStream.range(0, n).toArray();
    if (n <= 2 * BLOCK) {
      return n == 0 ? List.of() : List.of(all);
    }
    List<Integer> order = neighbouring(examples.features(), Ints.asList(all));
    Set<Integer> first = new LinkedHashSet<>(Picks.thin(order, BLOCK));
    return Stream.concat(
            Stream.of(first),
            Lists.partition(order.stream().filter(row -> !first.contains(row)).toList(), BLOCK)
                .stream())
        .map(Ints::toArray)
        .toList();
  }

  /** The rows in the order of a k-d tree's leaves. */
  private static List<Integer> neighbouring(Matrix x, List<Integer> rows) {
    if (rows.size() <= 2) {
      return rows;
    }
    double[] widths =
        IntStream.range(0, x.columns())
            .mapToDouble(
                j ->
                    Scaling.of(
                            Picks.thin(rows, 64).stream()
                                .mapToDouble(row -> x.get(row, j))
                                .toArray())
                        .sd())
            .toArray();
    int widest = Picks.largest(widths);
    List<Integer> sorted =
        rows.stream().sorted(Comparator.comparingDouble(row -> x.get(row, widest))).toList();
    return sorted.size() <= BLOCK / 4
        ? sorted
        : Lists.partition(sorted, (sorted.size() + 1) / 2).stream()
            .flatMap(half -> neighbouring(x, half).stream())
            .toList();
  }

  private int components() {
    return model.info().isBlend() ? 1 : members.size();
  }

  private List<Mixture> estimates(int[] rows, int target) {
    return IntStream.of(rows).mapToObj(row -> predictions.estimate(row, target)).toList();
  }

  /** A component's covariance before calibration. A blend's includes its parts' disagreement. */
  private Matrix latent(int component, int[] rows, int target) {
    Rows x = examples.select(rows);
    if (!model.info().isBlend()) {
      return latent(members.get(component), x, target);
    }
    List<ModelPart> owners = model.info().owners();
    List<Matrix> covariances =
        model.workers().map(members.size(), k -> latent(members.get(k), x, target));
    IdentityHashMap<ModelPart, double[]> means = new IdentityHashMap<>();
    double[] centre = new double[rows.length];
    for (int k = 0; k < members.size(); k++) {
      ModelPart part = owners.get(k);
      double[] own = members.get(k).predict(x).means(target);
      double[] mean = means.computeIfAbsent(part, key -> new double[rows.length]);
      Arrays.setAll(mean, i -> mean[i] + own[i] / part.members().size());
      Arrays.setAll(
          centre, i -> centre[i] + part.weights().get(target) * own[i] / part.members().size());
    }
    double[] sum = new double[rows.length * rows.length];
    for (int k = 0; k < members.size(); k++) {
      double[] mean = Graphs.at(means, owners.get(k));
      add(
          sum,
          owners.get(k).weights().get(target) / owners.get(k).members().size(),
          covariances.get(k),
          i -> mean[i] - centre[i]);
    }
    return Matrix.of(rows.length, rows.length, sum);
  }

  /** Rows count as independent for a member that knows no better. */
  private static Matrix latent(Member member, Rows rows, int target) {
    return member
        .predictor()
        .covariance(rows, target)
        .orElseGet(
            () -> {
              double[] variances = member.predict(rows).variances(target);
              return Matrix.of(rows.size(), rows.size(), (i, j) -> i == j ? variances[i] : 0);
            });
  }

  /** Adds a share of a second moment about the common mean. */
  private static void add(
      double[] sum, double share, Matrix covariance, IntToDoubleFunction offset) {
    int n = covariance.rows();
    double[] d = IntStream.range(0, n).mapToDouble(offset).toArray();
    Arrays.setAll(
        sum, at -> sum[at] + share * (covariance.get(at / n, at % n) + d[at / n] * d[at % n]));
  }

  /** The covariance with the same correlations and other standard deviations. */
  private static Matrix rescaled(Matrix covariance, IntToDoubleFunction sd) {
    double[] wanted = IntStream.range(0, covariance.rows()).mapToDouble(sd).toArray();
    double[] factors =
        IntStream.range(0, wanted.length)
            .mapToDouble(
                i -> covariance.get(i, i) > 0 ? wanted[i] / Math.sqrt(covariance.get(i, i)) : 0)
            .toArray();
    return Matrix.of(
        wanted.length,
        wanted.length,
        (i, j) ->
            i == j
                ? wanted[i] * wanted[i]
                : covariance.get(Math.max(i, j), Math.min(i, j)) * (factors[i] * factors[j]));
  }
}
