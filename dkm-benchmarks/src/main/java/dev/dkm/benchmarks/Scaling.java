package dev.dkm.benchmarks;

import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import dev.dkm.core.Dkm;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(
    name = "scaling",
    description = "Times epochs of one sparse model on ever more synthetic rows.")
final class Scaling implements Callable<Integer> {
  @Override
  public Integer call() {
    System.out.println("| Rows | Seconds an epoch | Live heap, MB |\n|---|---|---|");
    for (int rows : new int[] {100_000, 300_000, 1_000_000}) {
      Random random = new Random(0);
      List<Column> columns =
          Stream.of("x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "y")
              .map(name -> Column.of(name, random.doubles(rows).toArray()))
              .toList();
      Clock clock = new Clock(rows / 1024);
      Dkm.create()
          .fit(
              Table.of(columns),
              Options.DEFAULTS
                  .with(Option.INDUCING, 64)
                  .with(Option.LAYERS, 2)
                  .with(Option.FOLDS, 1)
                  .with(Option.BATCH, 1024)
                  .with(Option.STEPS, rows / 1024 + 600),
              clock);
      System.out.printf(
          Locale.ROOT, "| %d | %.2f | %.0f |%n", rows, clock.seconds, clock.megabytes);
    }
    return 0;
  }

  /** Times the last epoch, when the JIT has settled. */
  private static final class Clock implements Listener {
    private final int epoch;
    private long begun;
    double seconds;
    double megabytes;

    Clock(int epoch) {
      this.epoch = epoch;
    }

    @Override
    public void progress(Progress progress) {
      if (progress.step() == progress.totalSteps() - epoch) {
        begun = System.nanoTime();
      }
      if (progress.step() == progress.totalSteps()) {
        seconds = (System.nanoTime() - begun) / 1e9;
        System.gc();
        megabytes = (Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory()) / 1e6;
      }
    }
  }
}
