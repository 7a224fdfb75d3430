package dev.dkm.examples.plugin;

import dev.dkm.api.Option;
import dev.dkm.api.Task;
import dev.dkm.api.math.Densities;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.WrittenKernels;
import dev.dkm.api.spi.learner.Candidate;
import dev.dkm.api.spi.learner.Job;
import dev.dkm.api.spi.learner.Learner;
import dev.dkm.api.spi.learner.LearnerContext;
import dev.dkm.api.spi.learner.Marginals;
import dev.dkm.api.spi.learner.Offer;
import dev.dkm.api.spi.learner.Predictor;
import dev.dkm.api.spi.learner.Problem;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.api.spi.learner.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Boosts small trees, one in each step. They find sharp thresholds, which kernels round off. */
final class BoostedTrees implements Learner {
  static final String ID = "trees";

  @Override
  public List<Offer> offer(Problem problem) {
    DataSummary data = problem.summary();
    boolean suits = !data.images() && (data.conjugate() || data.task() == Task.CLASSIFICATION);
    if (!suits || problem.purpose() == Problem.Purpose.NOISE) {
      return List.of();
    }
    int steps = problem.options().get(Option.STEPS).orElse(300);
    boolean written = WrittenKernels.in(problem.options()).isPresent();
    return List.of(
        Offer.of(
            Candidate.of(Spec.of(ID)).withSteps(steps),
            written ? Offer.IF_NAMED : Offer.WORTH_TRYING));
  }

  @Override
  public Map<String, Matrix> fit(LearnerContext context, Job job) {
    Rows rows = job.rows();
    double[][] x = features(rows);
    Map<String, Matrix> weights = new HashMap<>(job.start().weights());
    double[][] f = outputs(trees(weights), x, context.schema());
    double[][] slopes = new double[x.length][context.schema().outputs()];
    double[][] bends = new double[x.length][context.schema().outputs()];
    while (job.step() < job.steps()) {
      differentiate(rows, f, context.schema().task(), slopes, bends);
      Tree tree = Tree.grow(x, slopes, bends, KeyedRandom.of(job.seed(), "tree " + job.step()));
      tree.addTo(f, x);
      weights.put(job.step() + "/questions", tree.questions());
      weights.put(job.step() + "/leaves", tree.leaves());
      Matrix noise =
          Matrix.of(1, slopes[0].length, (i, j) -> 1e-6 + sum(slopes, j, 2) / sum(bends, j, 1));
      weights.put("noise", noise);
      job.stepped(noise.get(0, 0), () -> new Job.Checkpoint(weights, Map.of()), () -> weights);
    }
    return weights;
  }

  @Override
  public Predictor load(LearnerContext context, Map<String, Matrix> weights) {
    List<Tree> trees = trees(weights);
    Schema schema = context.schema();
    double[] noise = Objects.requireNonNull(weights.get("noise")).toArray();
    return rows -> {
      double[][] f = outputs(trees, features(rows), schema);
      if (schema.task() == Task.CLASSIFICATION) {
        return Marginals.ofClasses(
            Matrix.of(Stream.of(f).map(Densities::softmax).toArray(double[][]::new)));
      }
      // Trees have no doubt of their own. Calibration sets its size, and that of the noise.
      return Marginals.gaussian(
          Matrix.of(f), Matrix.of(f.length, noise.length, (i, j) -> noise[j]), noise);
    };
  }

  /** The weighted derivatives of a Gaussian's or a softmax's log-likelihood. */
  private static void differentiate(
      Rows rows, double[][] f, Task task, double[][] slopes, double[][] bends) {
    boolean classes = task == Task.CLASSIFICATION;
    for (int row = 0; row < f.length; row++) {
      double[] mean = classes ? Densities.softmax(f[row].clone()) : f[row];
      rows.targets(row, slopes[row]);
      for (int j = 0; j < mean.length; j++) {
        double weight = !classes && Double.isNaN(rows.target(row, j)) ? 0 : rows.weight(row);
        slopes[row][j] = weight * (slopes[row][j] - mean[j]);
        bends[row][j] = weight * (classes ? mean[j] * (1 - mean[j]) : 1);
      }
    }
  }

  private static double sum(double[][] values, int column, int power) {
    return Double.MIN_NORMAL
        + Stream.of(values).mapToDouble(row -> Math.pow(row[column], power)).sum();
  }

  private static List<Tree> trees(Map<String, Matrix> weights) {
    return IntStream.range(0, weights.size() / 2)
        .mapToObj(
            t ->
                new Tree(
                    Objects.requireNonNull(weights.get(t + "/questions")),
                    Objects.requireNonNull(weights.get(t + "/leaves"))))
        .toList();
  }

  private static double[][] outputs(List<Tree> trees, double[][] x, Schema schema) {
    double[][] f = new double[x.length][schema.outputs()];
    trees.forEach(tree -> tree.addTo(f, x));
    return f;
  }

  private static double[][] features(Rows rows) {
    return IntStream.range(0, rows.size()).mapToObj(rows.features()::row).toArray(double[][]::new);
  }
}
