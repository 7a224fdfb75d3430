package dev.dkm.core.internal.train;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.core.internal.format.Container;
import dev.dkm.core.internal.format.FileType;
import dev.dkm.core.internal.format.RunFile;
import dev.dkm.engine.graph.Graphs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run's folder: one file that says what the run is, and one for each model that it has begun. */
public final class Checkpoints {
  private static final String RUN = "run.ckpt";
  private static final long INTERVAL = TimeUnit.SECONDS.toNanos(60);

  private final @Nullable Path folder;
  private final Run run;
  private final Listener listener;
  private final int every;
  private final long notBefore;
  private final Map<String, Snapshot> unwritten = new HashMap<>();
  private boolean begun;

  /** Does nothing without {@link Option#CHECKPOINT}. */
  Checkpoints(Options options, Run run, boolean resuming, Listener listener) {
    this.folder = options.get(Option.CHECKPOINT).map(Path::of).orElse(null);
    this.run = run;
    this.listener = listener;
    this.every = options.get(Option.CHECKPOINT_EVERY).orElse(0);
    int delay = resuming ? 0 : options.get(Option.CHECKPOINT_AFTER).orElse(0);
    this.notBefore = System.nanoTime() + TimeUnit.SECONDS.toNanos(delay);
    this.begun = resuming;
    if (folder != null && !resuming) {
      if (Files.exists(folder.resolve(RUN)) && !header(folder).finished()) {
        throw new InputException(
            "%s holds an unfinished run; carry on with dkm resume, or give another --checkpoint.",
            folder);
      }
      if (delay == 0) {
        begin(folder);
      }
    }
  }

  public static Run read(Path folder) {
    RunFile file = header(folder);
    try {
      return Run.of(file);
    } catch (InputException e) {
      throw e.at(folder);
    } catch (IllegalArgumentException e) {
      throw Container.damaged(folder.toString(), "its plan cannot be read");
    }
  }

  private static RunFile header(Path folder) {
    if (!Files.exists(folder.resolve(RUN))) {
      throw new InputException(
          "%s holds no checkpoint; give the folder that --checkpoint named.", folder);
    }
    return Container.read(folder.resolve(RUN), FileType.RUN).header();
  }

  synchronized Optional<Snapshot> load(String name) {
    return folder != null && begun && Files.exists(file(folder, name))
        ? Optional.of(Snapshot.of(Container.read(file(folder, name), FileType.MEMBER)))
        : Optional.empty();
  }

  /** Whether a model that was last saved at a time should be saved at this step. */
  boolean isDue(long step, long savedAt) {
    long now = System.nanoTime();
    return folder != null
        && now - notBefore >= 0
        && (every > 0 ? step % every == 0 : now - savedAt >= INTERVAL);
  }

  /**
   * Writes a snapshot; before the first checkpoint is due it only holds on to it, unless forced.
   */
  synchronized void save(String name, Supplier<Snapshot> snapshot, boolean force) {
    if (folder == null) {
      return;
    }
    unwritten.put(name, snapshot.get());
    if (!force && !begun && System.nanoTime() - notBefore < 0) {
      return;
    }
    try {
      begin(folder);
      for (String waiting : List.copyOf(unwritten.keySet())) {
        Graphs.at(unwritten, waiting).toFile().write(file(folder, waiting), FileType.MEMBER);
        unwritten.remove(waiting);
      }
    } catch (UncheckedIOException | InputException e) {
      // Stopping would lose the very work that a checkpoint is there to keep.
      listener.warning("No checkpoint was saved, and training goes on: " + e.getMessage());
    }
  }

  /** Lets a later run reuse the folder. */
  synchronized void finish() {
    if (folder != null && begun && Files.isWritable(folder)) {
      try {
        write(folder, run.toFile(true));
      } catch (UncheckedIOException e) {
        listener.warning(String.valueOf(e.getMessage()));
      }
    }
  }

  private void begin(Path into) {
    if (begun) {
      return;
    }
    try {
      try (Stream<Path> old = Files.list(Files.createDirectories(into))) {
        for (Path path :
            old.filter(path -> path.getFileName().toString().matches("model-\\d+-\\d+\\.ckpt"))
                .toList()) {
          Files.delete(path);
        }
      }
    } catch (IOException e) {
      throw new InputException(
          "Cannot use %s for checkpoints; give a folder that can be written.", into);
    }
    write(into, run.toFile(false));
    begun = true;
    listener.note("Saving checkpoints in " + into + ".");
  }

  private static void write(Path into, RunFile run) {
    new Container<>(run, Map.of()).write(into.resolve(RUN), FileType.RUN);
  }

  private static Path file(Path folder, String name) {
    return folder.resolve("model-" + name + ".ckpt");
  }
}
