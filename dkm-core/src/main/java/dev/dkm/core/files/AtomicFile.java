package dev.dkm.core.files;

import dev.dkm.api.InputException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/**
 * Writes a file beside its destination and renames it, so that a failure leaves the old one whole.
 */
public final class AtomicFile {
  /** Writes the contents. It must not close the stream. */
  @FunctionalInterface
  public interface Contents {
    void write(OutputStream out) throws IOException;
  }

  private AtomicFile() {}

  /** Refuses a destination that {@link #write} could not use. */
  public static void check(Path path) {
    if (Files.isDirectory(path)) {
      throw new InputException("%s is a folder; give a file name.", path);
    }
    if (Files.exists(path) && !Files.isWritable(path)) {
      throw new InputException("%s is read-only; give another path.", path);
    }
    try {
      if (!isDevice(path)) {
        Files.delete(Files.createFile(temporary(resolved(path))));
      }
    } catch (IOException e) {
      throw new InputException(
          "Cannot write %s: %s; give another path.",
          path,
          e instanceof NoSuchFileException
              ? "its folder does not exist"
              : "its folder is not writable");
    }
  }

  public static void write(Path path, Contents contents) {
    check(path);
    try {
      if (isDevice(path)) {
        try (OutputStream out = Files.newOutputStream(path)) {
          contents.write(out);
        }
      } else {
        replace(resolved(path), contents);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Could not write "
              + path
              + " ("
              + e.getMessage()
              + "); any earlier file there is untouched.",
          e);
    }
  }

  private static void replace(Path path, Contents contents) throws IOException {
    Path temporary = temporary(path);
    try {
      try (FileChannel channel =
          FileChannel.open(temporary, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
        OutputStream out = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16);
        contents.write(out);
        out.flush();
        channel.force(true);
      }
      Files.move(temporary, path, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporary);
    }
  }

  /** A pipe or a device must be written in place; renaming would replace it. */
  private static boolean isDevice(Path path) {
    return Files.exists(path) && !Files.isRegularFile(path);
  }

  private static Path resolved(Path path) throws IOException {
    return Files.exists(path) ? path.toRealPath() : path.toAbsolutePath();
  }

  private static Path temporary(Path path) {
    return path.resolveSibling(".dkm-" + UUID.randomUUID() + ".tmp");
  }
}
