package dev.dkm.benchmarks;

import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.Statistics;

/**
 * One benchmark in a JVM of its own.
 *
 * @param seconds for one operation in the best iteration, since the baseline also reports its best
 * @param allocated bytes for one operation in the leanest iteration
 */
record Jmh(double seconds, double megabytes, double allocated) {
  /** Warms up for so many seconds, then measures for half as long in short iterations. */
  static Jmh run(
      String benchmark,
      int seconds,
      int iterations,
      Map<String, String> parameters,
      UnaryOperator<List<String>> flags)
      throws RunnerException {
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include(Pattern.quote(benchmark) + "$")
            .forks(1)
            .mode(Mode.AverageTime)
            .timeUnit(TimeUnit.SECONDS)
            .warmupIterations(1)
            .warmupTime(TimeValue.seconds(seconds))
            .measurementIterations(iterations)
            .measurementTime(TimeValue.milliseconds(500L * seconds / iterations))
            .jvmArgs(
                flags
                    .apply(ManagementFactory.getRuntimeMXBean().getInputArguments())
                    .toArray(String[]::new))
            .addProfiler(PeakMemory.class)
            .addProfiler(GCProfiler.class)
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT);
    parameters.forEach(options::param);
    RunResult result = new Runner(options.build()).runSingle();
    return new Jmh(
        result.getPrimaryResult().getStatistics().getMin(),
        secondary(result, PeakMemory.LABEL).getMax(),
        secondary(result, "gc.alloc.rate.norm").getMin());
  }

  private static Statistics secondary(RunResult result, String label) {
    return Objects.requireNonNull(result.getSecondaryResults().get(label)).getStatistics();
  }
}
