package dev.dkm.cli.python;

import dev.dkm.api.Listener;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Keeps what a run says until Python asks, so that no Java thread waits for Python's lock. */
public final class Watch implements Listener {
  private final Queue<String> notes = new ConcurrentLinkedQueue<>();
  private final Queue<String> warnings = new ConcurrentLinkedQueue<>();
  private volatile @Nullable Progress latest;
  private volatile boolean stopping;

  @Override
  public void progress(Progress progress) {
    latest = progress;
  }

  @Override
  public void note(String message) {
    notes.add(message);
  }

  @Override
  public void warning(String message) {
    warnings.add(message);
  }

  @Override
  public boolean shouldStop() {
    return stopping;
  }

  public void stop() {
    stopping = true;
  }

  public @Nullable Progress latest() {
    return latest;
  }

  public Queue<String> notes() {
    return notes;
  }

  public Queue<String> warnings() {
    return warnings;
  }
}
