package dev.dkm.benchmarks;

import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The {@code benchmark} command. Each subcommand prints a table of docs/benchmarks.md. */
@Command(
    name = "benchmark",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    subcommands = {
      Speed.class,
      Start.class,
      Race.class,
      Scaling.class,
      Tables.class,
      Growth.class,
      Experiments.class,
      Updates.class,
      Forecasts.class,
      Linked.class,
      Intervals.class,
      Uci.class,
      NuSweep.class,
      Uncertainty.class,
      Stability.class,
      Kills.class
    })
public final class Benchmarks {
  private Benchmarks() {}

  /** Runs one benchmark. */
  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Benchmarks()).execute(arguments));
  }
}
