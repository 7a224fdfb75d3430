package dev.dkm.core.internal.train;

import com.google.common.hash.Hashing;
import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.engine.graph.Graphs;
import dev.dkm.files.Json;
import dev.dkm.files.RunLock;
import dev.dkm.files.format.Container;
import dev.dkm.files.format.FileType;
import dev.dkm.files.format.MemberFile;
import dev.dkm.files.format.RunFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run's folder: one file that says what the run is, and one for each model that it has begun. */
public final class Checkpoints implements AutoCloseable {
  private static final String RUN = "run.ckpt";
  private static final String LOCK = ".lock";
  private static final long INTERVAL = TimeUnit.SECONDS.toNanos(60);

  private final @Nullable Path folder;
  private final Run run;
  private final List<Path> sources;
  private final Listener listener;
  private final int every;
  private final long notBefore;
  private final Map<String, Snapshot> unwritten = new HashMap<>();
  private final String id;
  private @Nullable RunLock lock;
  private boolean begun;

  /** Does nothing without {@link Option#CHECKPOINT}. */
  Checkpoints(Options options, Run run, List<Path> sources, boolean resuming, Listener listener) {
    this.sources = sources;
    this.folder = options.get(Option.CHECKPOINT).map(Path::of).orElse(null);
    this.run = run;
    this.listener = listener;
    this.every = options.get(Option.CHECKPOINT_EVERY).orElse(0);
    int delay = resuming ? 0 : options.get(Option.CHECKPOINT_AFTER).orElse(0);
    this.notBefore = System.nanoTime() + TimeUnit.SECONDS.toNanos(delay);
    this.begun = resuming;
    this.id =
        folder != null && resuming
            ? header(folder).id()
            : folder == null
                ? ""
                : Hashing.sha256().hashUnencodedChars(Json.text(run.toFile(false, ""))).toString();
    if (folder != null && Files.isDirectory(folder)) {
      lock = new RunLock(folder.resolve(LOCK), folder);
    }
    try {
      if (folder != null
          && !resuming
          && Files.exists(folder.resolve(RUN))
          && !members(folder).isEmpty()
          && !header(folder).finished()) {
        throw new InputException(
            "%s holds an unfinished run; carry on with dkm resume, or give another --checkpoint.",
            folder);
      }
      if (folder != null && delay == 0) {
        begin(folder);
      }
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Lets go of the folder, and removes it if the run ended before it had anything to keep. */
  @Override
  public synchronized void close() {
    if (lock != null) {
      lock.close();
    }
    if (folder != null
        && begun
        && members(folder).isEmpty()
        && folder.resolve(RUN).toFile().delete()) {
      folder.toFile().delete();
    }
  }

  private static List<Path> members(Path folder) {
    return Stream.of(Objects.requireNonNullElse(folder.toFile().list(), new String[0]))
        .filter(name -> name.matches("model-\\d+-\\d+\\.ckpt"))
        .map(folder::resolve)
        .toList();
  }

  public static Run read(Path folder) {
    Run run = new Run(header(folder));
    try {
      run.rules();
    } catch (InputException e) {
      throw e.at(folder);
    }
    if (run.file().candidates().isEmpty()) {
      throw Container.damaged(folder.toString(), "it holds no plan");
    }
    return run;
  }

  private static RunFile header(Path folder) {
    if (!Files.exists(folder.resolve(RUN))) {
      throw new InputException(
          "%s holds no checkpoint; give the folder that --checkpoint named.", folder);
    }
    return Container.read(folder.resolve(RUN), FileType.RUN).header();
  }

  synchronized Optional<Snapshot> load(String name) {
    if (folder == null || !begun || !Files.exists(file(folder, name))) {
      return Optional.empty();
    }
    Container<MemberFile> saved = Container.read(file(folder, name), FileType.MEMBER);
    if (!saved.header().run().equals(id)) {
      throw new InputException(
          "%s belongs to another run; delete it, and that member trains afresh.",
          file(folder, name));
    }
    return Optional.of(Snapshot.of(saved));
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
        Container<MemberFile> member = Graphs.at(unwritten, waiting).toFile();
        new Container<>(member.header().in(id), member.matrices())
            .write(file(folder, waiting), sources, FileType.MEMBER);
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
        write(folder, run.toFile(true, id));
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
      Files.createDirectories(into);
      lock = lock != null ? lock : new RunLock(into.resolve(LOCK), into);
      // If the new run cannot be written, an earlier one must not pass for it.
      Files.deleteIfExists(into.resolve(RUN));
      for (Path path : members(into)) {
        Files.delete(path);
      }
    } catch (IOException e) {
      throw new InputException(
          "Cannot use %s for checkpoints; give a folder that can be written.", into);
    }
    write(into, run.toFile(false, id));
    begun = true;
    listener.note("Saving checkpoints in " + into + ".");
  }

  private void write(Path into, RunFile run) {
    new Container<>(run, Map.of()).write(into.resolve(RUN), sources, FileType.RUN);
  }

  private static Path file(Path folder, String name) {
    return folder.resolve("model-" + name + ".ckpt");
  }
}
