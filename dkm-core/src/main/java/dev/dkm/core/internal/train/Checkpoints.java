package dev.dkm.core.internal.train;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.core.internal.graph.Graphs;
import dev.dkm.core.internal.io.Container;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run's folder: one file that says what the run is, and one for each model that it has begun. */
public final class Checkpoints {
  private static final String RUN = "run.ckpt";
  private static final long INTERVAL = TimeUnit.SECONDS.toNanos(60);

  /**
   * What a run is.
   *
   * @param source the data's path, or empty if it came from memory
   * @param schedules each candidate's blueprint, so that a change of defaults cannot alter a run
   */
  public record Run(
      Map<String, Object> options,
      String source,
      String dataHash,
      List<Blueprint> schedules,
      boolean finished) {}

  private final @Nullable Path folder;
  private final Run run;
  private final Listener listener;
  private final int every;
  private final long notBefore;
  private final Map<String, Container<Snapshot>> unwritten = new HashMap<>();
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
      if (Files.exists(folder.resolve(RUN)) && !read(folder).finished()) {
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
    if (!Files.exists(folder.resolve(RUN))) {
      throw new InputException(
          "%s holds no checkpoint; give the folder that --checkpoint named.", folder);
    }
    return Container.read(folder.resolve(RUN), Container.Kind.CHECKPOINT, Run.class).header();
  }

  synchronized Container<Snapshot> load(String name) {
    return folder != null && begun && Files.exists(file(folder, name))
        ? Container.read(file(folder, name), Container.Kind.CHECKPOINT, Snapshot.class)
        : Snapshot.START;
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
  synchronized void save(String name, Supplier<Container<Snapshot>> snapshot, boolean force) {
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
        Graphs.at(unwritten, waiting).write(file(folder, waiting), Container.Kind.CHECKPOINT);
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
        write(folder, new Run(run.options(), run.source(), run.dataHash(), run.schedules(), true));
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
    write(into, run);
    begun = true;
    listener.note("Saving checkpoints in " + into + ".");
  }

  private static void write(Path into, Run run) {
    new Container<>(run, Map.of()).write(into.resolve(RUN), Container.Kind.CHECKPOINT);
  }

  private static Path file(Path folder, String name) {
    return folder.resolve("model-" + name + ".ckpt");
  }
}
