package dev.dkm.files;

import dev.dkm.api.InputException;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Keeps a second run from a model's path or a checkpoint folder. The system lets go of it if the
 * process is killed.
 */
public final class RunLock implements AutoCloseable {
  /**
   * Closing any channel to a file drops the whole process's lock on it, so this process asks only
   * once.
   */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path file;
  private @Nullable AsynchronousFileChannel channel;

  /**
   * Takes a file as the lock on a path, or refuses. Where files cannot be locked, the run goes on
   * without.
   */
  public RunLock(Path lock, Path guarded) {
    this.file = lock.toAbsolutePath().normalize();
    if (!HELD.add(file)) {
      throw taken(guarded);
    }
    try {
      // An ordinary channel would close when its thread is interrupted.
      AsynchronousFileChannel opened =
          AsynchronousFileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      channel = opened;
      if (opened.tryLock() == null) {
        HELD.remove(file);
        opened.close();
        throw taken(guarded);
      }
    } catch (IOException unsupported) {
      close();
    }
  }

  @Override
  public void close() {
    HELD.remove(file);
    try (AsynchronousFileChannel open = channel) {
      if (open != null) {
        Files.deleteIfExists(file);
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(RunLock.class).debug("The next run will take over {}.", file, e);
    }
    channel = null;
  }

  private static InputException taken(Path guarded) {
    return new InputException(
        "Another run is writing %s; wait for it, or give another path.", guarded);
  }
}
