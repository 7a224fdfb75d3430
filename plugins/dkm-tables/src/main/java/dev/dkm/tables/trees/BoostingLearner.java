package dev.dkm.tables.trees;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.SideColumn;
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
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Offers boosted trees to a table's blend.
 *
 * @param trees how many a member has
 * @param rate the share of a Newton step that each takes
 */
public record BoostingLearner(int trees, double rate) implements Learner {
  private static final String ID = "boosting";

  /** With fewer rows, trees are no match for a kernel, and the held-out ones cannot show it. */
  private static final int FEWEST_ROWS = 250;

  private static final int TREES = 300;

  public static void register(Extensions extensions) {
    extensions.add(
        Learner.class,
        ID,
        "Boosted trees, for thresholds and rows that lie far out (trees, rate)",
        settings ->
            new BoostingLearner(
                settings.integer("trees", TREES, 1, Integer.MAX_VALUE),
                settings.number("rate", 0.1, 0, 1)));
  }

  @Override
  public List<Offer> offer(Problem problem) {
    Schema schema = problem.schema();
    Options options = problem.options();
    boolean classes = schema.task() == Task.CLASSIFICATION;
    if (schema.spatial()
        || problem.purpose() == Problem.Purpose.NOISE
        || !problem.create(Likelihood.class, problem.likelihood()).isUsualFor(schema)) {
      return List.of();
    }
    int rows = problem.summary().rows();
    // Trees would learn a group by heart, and know nothing of a trend or of a measurement's error.
    boolean wanted =
        rows >= FEWEST_ROWS
            && WrittenKernels.in(options).isEmpty()
            && !options.hasAny(Option.INDUCING, Option.TIME_COLUMN, Option.NOISE_COLUMN)
            && !schema.sides().contains(SideColumn.GROUP);
    int steps = Math.min(TREES, options.get(Option.STEPS).orElse(TREES));
    // More rows bear longer steps, and so do labels, whose curvature is small.
    double pace = (classes ? 55 : 30) * Math.pow(rows / 2000.0, 0.25);
    return List.of(
        Offer.of(
            Candidate.of(Spec.of(ID).with("trees", steps).with("rate", Math.min(0.5, pace / steps)))
                .withSteps(steps),
            wanted ? Offer.WORTH_TRYING : Offer.IF_NAMED));
  }

  @Override
  public Map<String, Matrix> fit(LearnerContext context, Job job) {
    Booster booster =
        new Booster(context.schema(), job.rows(), job.seed(), rate, job.start().weights());
    while (job.step() < job.steps()) {
      job.stepped(
          booster.grow(job.step(), job.done(job.step())),
          () -> new Job.Checkpoint(booster.weights(), Map.of()),
          booster::weights);
    }
    return booster.weights();
  }

  @Override
  public boolean keepsFolds() {
    return true;
  }

  /** It grows again on all rows, if the model holds them. */
  @Override
  public Optional<Map<String, Matrix>> update(
      LearnerContext context, Map<String, Matrix> weights, Rows added, Optional<Rows> all) {
    return Optional.of(
        all.map(
                rows -> {
                  Booster booster = new Booster(context.schema(), rows, 0, rate, Map.of());
                  for (int step = 0; step < trees; step++) {
                    booster.grow(step, (step + 0.5) / trees);
                  }
                  return booster.weights();
                })
            .orElse(weights));
  }

  @Override
  public Predictor load(LearnerContext context, Map<String, Matrix> weights) {
    Forest forest = new Forest(weights);
    Schema schema = context.schema();
    int width = Booster.width(schema);
    double[] noise = Objects.requireNonNull(weights.get(Booster.NOISE)).toArray();
    return rows -> {
      double[] f = new double[rows.size() * width];
      context.inParallel(
          (rows.size() + Forest.TILE - 1) / Forest.TILE, tile -> forest.addTo(f, rows, tile));
      double[] doubts = new double[f.length];
      LevelEffects.addTo(f, doubts, rows, weights);
      if (schema.task() == Task.REGRESSION) { //
        // The trees themselves have no doubt. Calibration sets the size of the noise.

        return Marginals.gaussian(
            Matrix.of(rows.size(), width, f), Matrix.of(rows.size(), width, doubts), noise);
      }
      return Marginals.ofClasses(
          Matrix.of(
              IntStream.range(0, rows.size())
                  .mapToObj(
                      row ->
                          Booster.probabilities(
                              Arrays.copyOfRange(f, row * width, (row + 1) * width)))
                  .map(p -> width == 1 ? new double[] {1 - p[0], p[0]} : p)
                  .toArray(double[][]::new)));
    };
  }
}
