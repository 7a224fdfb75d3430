package dev.dkm.core.internal.train;

import dev.dkm.api.Task;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.Plugin;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.learner.Candidate;
import dev.dkm.api.spi.learner.Job;
import dev.dkm.api.spi.learner.Learner;
import dev.dkm.api.spi.learner.LearnerContext;
import dev.dkm.api.spi.learner.Marginals;
import dev.dkm.api.spi.learner.Offer;
import dev.dkm.api.spi.learner.Predictor;
import dev.dkm.api.spi.learner.Problem;
import dev.dkm.core.internal.plugin.PluginLoader;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.samples.Samples;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A learner of {@link Samples#wave} whose error is known: it predicts the truth plus an error of
 * its own.
 */
record Guesser(String id, double error, int suitability, Set<String> replaces) implements Learner {
  static Guesser of(String id, double error) {
    return new Guesser(id, error, Offer.WORTH_TRYING, Set.of());
  }

  static Registry registry(Guesser... learners) {
    Set<Plugin> plugins = new LinkedHashSet<>(PluginLoader.onClassPath());
    plugins.add(
        Samples.plugin(
            extensions ->
                Stream.of(learners)
                    .forEach(
                        learner ->
                            extensions.add(Learner.class, learner.id, "", settings -> learner))));
    return new Registry(plugins);
  }

  @Override
  public List<Offer> offer(Problem problem) {
    return problem.purpose() == Problem.Purpose.NOISE || problem.schema().task() != Task.REGRESSION
        ? List.of()
        : List.of(new Offer(Candidate.of(Spec.of(id)), suitability, replaces));
  }

  @Override
  public Map<String, Matrix> fit(LearnerContext context, Job job) {
    return Map.of("rows", Matrix.filled(1, 1, job.rows().size()));
  }

  @Override
  public Predictor load(LearnerContext context, Map<String, Matrix> weights) {
    return rows -> {
      double[] x1 = rows.values("x1");
      double[] x2 = rows.values("x2");
      double[] x3 = rows.values("x3");
      return Marginals.gaussian(
          Matrix.of(
              rows.size(),
              1,
              (i, j) ->
                  context
                      .schema()
                      .scalings()
                      .get(0)
                      .encode(
                          Math.sin(2 * x1[i])
                              + x2[i] / 2
                              + error
                                  * KeyedRandom.of(Math.round(1e4 * x3[i] + 1e2 * x1[i]), id)
                                      .nextGaussian())),
          Matrix.filled(rows.size(), 1, 0.01),
          0.01);
    };
  }
}
