package dev.dkm.series.internal.learn;

import com.google.common.collect.Maps;
import dev.dkm.api.Scores;
import dev.dkm.api.data.Scaling;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.learner.Component;
import dev.dkm.api.spi.learner.LearnerContext;
import dev.dkm.api.spi.learner.Marginals;
import dev.dkm.api.spi.learner.Observation;
import dev.dkm.api.spi.learner.Predictor;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.series.internal.state.Fan;
import dev.dkm.series.internal.time.History;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A trained structural model. It holds its series, and solves those that it is asked about. */
final class StructuralPredictor implements Predictor {
  final History history;
  private final LearnerContext context;
  private final Features features;
  private final Saved saved;
  private final List<Target> targets;

  /** Each target's distribution in each row, in the model's units. */
  private record Fans(List<Fan[]> fans, List<double[]> means, List<double[]> variances)
      implements Marginals {
    @Override
    public double[] means(int target) {
      return means.get(target);
    }

    @Override
    public double[] variances(int target) {
      return variances.get(target);
    }

    @Override
    public Optional<Component> finished(int row, int target) {
      return Optional.of(fans.get(target)[row]);
    }

    @Override
    public List<Observation> observations(int row, int target) {
      return List.of();
    }

    @Override
    public double[] probabilities(int row) {
      return new double[0];
    }
  }

  StructuralPredictor(LearnerContext context, Saved saved) {
    this.context = context;
    this.features = Features.of(context.schema());
    this.saved = saved;
    this.history = saved.history(features);
    this.targets =
        IntStream.range(0, context.schema().outputs())
            .mapToObj(target -> new Target(context, saved, history, target))
            .toList();
  }

  @Override
  public Marginals predict(Rows rows) {
    return marginals(rows, (target, entries) -> target.fans(entries, context::inParallel));
  }

  @Override
  public Optional<Baseline> baseline() {
    return Optional.of(
        new Baseline("the seasonal naive forecast", rows -> marginals(rows, Target::naive)));
  }

  /** Series are independent of each other. */
  @Override
  public Optional<Matrix> covariance(Rows rows, int target) {
    int n = rows.size();
    double[] all = new double[n * n];
    targets
        .get(target)
        .asked(entries(rows))
        .forEach(
            (s, asked) -> {
              double[][] own = targets.get(target).forecaster.covariance(s, asked.points());
              for (int i = 0; i < own.length; i++) {
                for (int j = 0; j < own.length; j++) {
                  all[asked.rows()[i] * n + asked.rows()[j]] = own[i][j];
                }
              }
            });
    return Optional.of(Matrix.of(n, n, all));
  }

  @Override
  public Optional<Matrix> draws(Rows rows, int target, int count, long seed) {
    Random strangers = new Random(KeyedRandom.key(seed, target));
    double[] shared = DoubleStream.generate(strangers::nextGaussian).limit(count).toArray();
    double[][] draws = new double[rows.size()][];
    Arrays.fill(draws, shared);
    List<Map.Entry<Integer, Target.Asked>> asked =
        List.copyOf(targets.get(target).asked(entries(rows)).entrySet());
    context.inParallel(
        asked.size(),
        k -> {
          int s = asked.get(k).getKey();
          Target.Asked own = asked.get(k).getValue();
          double[][] paths =
              targets
                  .get(target)
                  .forecaster
                  .paths(
                      s,
                      own.points(),
                      count,
                      new KeyedRandom().reset(KeyedRandom.key(KeyedRandom.key(seed, target), s)));
          IntStream.range(0, paths.length).forEach(i -> draws[own.rows()[i]] = paths[i]);
        });
    return Optional.of(Matrix.of(draws));
  }

  @Override
  public Optional<Scores> scores() {
    List<String> names = context.schema().targets();
    Scores first = saved.scores(0);
    return Optional.of(
        names.size() == 1
            ? first
            : new Scores(
                first.rows(),
                Maps.toMap(
                    first.metrics().keySet(),
                    metric ->
                        pooled(
                            metric,
                            IntStream.range(0, names.size())
                                .mapToDouble(target -> saved.scores(target).get(metric)))),
                Map.of(),
                Maps.toMap(names, name -> saved.scores(names.indexOf(name)).metrics()),
                Map.of()));
  }

  @Override
  public Optional<Map<String, Double>> relevance() {
    return Optional.of(targets.get(0).effects.relevance());
  }

  @Override
  public Map<String, Double> hyperparameters() {
    Map<String, Double> learned = new LinkedHashMap<>();
    for (int t = 0; t < targets.size(); t++) {
      String prefix = targets.size() > 1 ? context.schema().targets().get(t) + "." : "";
      targets
          .get(t)
          .forecaster
          .summary()
          .forEach((name, value) -> learned.put(prefix + name, value));
    }
    return learned;
  }

  @Override
  public boolean holdsRows() {
    return true;
  }

  /** No earlier row had a new category. */
  @Override
  public Optional<Map<String, Matrix>> widened(List<Integer> sources) {
    Matrix old = saved.get(Saved.INPUTS);
    List<Integer> kept =
        sources.stream()
            .filter(source -> source < 0 || features.others().contains(source))
            .map(features.others()::indexOf)
            .toList();
    Map<String, Matrix> weights = new TreeMap<>(saved.weights());
    weights.put(
        Saved.INPUTS,
        Matrix.of(
            old.rows(), kept.size(), (row, j) -> kept.get(j) < 0 ? 0 : old.get(row, kept.get(j))));
    return Optional.of(weights);
  }

  boolean isLogged() {
    return saved.get(StructuralLearner.RUN).get(0, 0) > 0;
  }

  /** As the library pools several targets. */
  private static double pooled(String metric, DoubleStream each) {
    return metric.equals("logLikelihood")
        ? each.sum()
        : metric.endsWith("mse")
            ? Math.sqrt(each.map(error -> error * error).average().orElseThrow())
            : each.average().orElseThrow();
  }

  private List<History.Entry> entries(Rows rows) {
    return features.entries(rows, false).toList();
  }

  private Marginals marginals(Rows rows, BiFunction<Target, List<History.Entry>, Fan[]> predict) {
    List<History.Entry> entries = entries(rows);
    List<Fan[]> fans =
        IntStream.range(0, targets.size())
            .mapToObj(
                t -> {
                  Scaling scaling = context.schema().scalings().get(t);
                  return Stream.of(predict.apply(targets.get(t), entries))
                      .map(fan -> fan.decoded(new Scaling(scaling.encode(0), 1 / scaling.sd())))
                      .toArray(Fan[]::new);
                })
            .toList();
    return new Fans(
        fans,
        fans.stream().map(own -> Stream.of(own).mapToDouble(Fan::mean).toArray()).toList(),
        fans.stream()
            .map(own -> Stream.of(own).mapToDouble(Fan::modelVariance).toArray())
            .toList());
  }
}
