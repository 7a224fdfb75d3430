package dev.dkm.benchmarks;

import dev.dkm.api.Estimate;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Table;
import dev.dkm.core.Dkm;
import java.util.Random;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** One row through the public API of a sparse model with 128 inducing points and two layers. */
@State(Scope.Benchmark)
public class OneRow {
  private final double[][] x =
      Stream.generate(new Random(0)::nextLong)
          .limit(512)
          .map(seed -> new Random(seed).doubles(9).toArray())
          .toArray(double[][]::new);
  private final Model model =
      Dkm.create()
          .fit(
              Table.of(x, Stream.of(x).mapToDouble(row -> row[0] * row[1]).toArray()),
              Options.DEFAULTS
                  .with(Option.INDUCING, 128)
                  .with(Option.LAYERS, 2)
                  .with(Option.FOLDS, 1)
                  .with(Option.STEPS, 5));

  @Benchmark
  public double predict() {
    Estimate estimate = model.predict(x[0]).estimate(0);
    return estimate.mean() + estimate.sd();
  }
}
