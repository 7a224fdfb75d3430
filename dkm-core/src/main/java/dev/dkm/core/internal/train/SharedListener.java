package dev.dkm.core.internal.train;

import dev.dkm.api.Listener;
import java.util.HashSet;
import java.util.Set;

/**
 * Passes calls from many threads to a listener one at a time, says each thing once, and totals the
 * steps.
 */
final class SharedListener implements Listener {
  private final Listener target;
  private final Thread caller = Thread.currentThread();
  private final Set<String> said = new HashSet<>();
  private long done;
  private long total;

  SharedListener(Listener target) {
    this.target = target;
  }

  synchronized void expect(long steps) {
    total += steps;
  }

  /** Counts steps that an earlier process did. */
  synchronized void skip(long steps) {
    done += steps;
  }

  synchronized void stepped(double loss) {
    target.progress(new Progress(++done, total, loss));
  }

  @Override
  public synchronized void note(String message) {
    if (said.add(message)) {
      target.note(message);
    }
  }

  @Override
  public synchronized void warning(String message) {
    if (said.add(message)) {
      target.warning(message);
    }
  }

  @Override
  public synchronized boolean shouldStop() {
    return caller.isInterrupted() || target.shouldStop();
  }
}
