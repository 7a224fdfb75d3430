package dev.dkm.cli;

import dev.dkm.api.Listener;
import java.io.PrintWriter;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** Progress and notes on standard error: a bar on a terminal, and plain lines elsewhere. */
final class Console implements Listener, AutoCloseable {
  private static final int BAR = 24;

  private final PrintWriter err;

  /** The launcher tests standard error, which Java cannot. */
  private final boolean terminal = Boolean.getBoolean("dkm.terminal");

  private final Set<String> said = new HashSet<>();
  private long firstStep = -1;
  private long lastStep;
  private long begun;
  private long shownAt;
  private double lossSum;
  private int losses;
  private boolean barShown;
  private volatile boolean stopping;

  Console(PrintWriter err) {
    this.err = err;
  }

  static String duration(double seconds) {
    return seconds < 90
        ? Math.round(seconds) + " s"
        : seconds < 5400
            ? Math.round(seconds / 60) + " min"
            : String.format(Locale.ROOT, "%.1f h", seconds / 3600);
  }

  @Override
  public void progress(Progress progress) {
    long now = System.nanoTime();
    if (firstStep < 0 || progress.step() < lastStep) {
      firstStep = progress.step();
      begun = now;
      shownAt = now;
    }
    lastStep = progress.step();
    lossSum += progress.loss();
    losses++;
    if (now - shownAt < (terminal ? 2e8 : Math.max(5e9, (now - begun) / 10.0))
        || lastStep == firstStep) {
      return;
    }
    double left = (now - begun) / 1e9 / (lastStep - firstStep) * (progress.totalSteps() - lastStep);
    String line =
        String.format(
            Locale.ROOT,
            "step %d/%d, loss %.4f, %s left",
            lastStep,
            progress.totalSteps(),
            lossSum / losses,
            duration(left));
    int filled = (int) (BAR * lastStep / progress.totalSteps());
    err.print(
        terminal
            ? "\r[" + "#".repeat(filled) + "-".repeat(BAR - filled) + "] " + line + "\u001b[K"
            : line + System.lineSeparator());
    err.flush();
    barShown = terminal;
    shownAt = now;
    lossSum = 0;
    losses = 0;
  }

  @Override
  public void note(String message) {
    if (said.add(message)) {
      close();
      err.println(message);
    }
  }

  @Override
  public void warning(String message) {
    note("Warning: " + message);
  }

  @Override
  public boolean shouldStop() {
    return stopping;
  }

  void stop() {
    stopping = true;
  }

  /** Wipes the bar. */
  @Override
  public void close() {
    if (barShown) {
      err.print("\r\u001b[K");
      err.flush();
      barShown = false;
    }
  }
}
