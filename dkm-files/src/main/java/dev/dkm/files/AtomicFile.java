package dev.dkm.files;

import dev.dkm.api.InputException;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Writes a file beside its destination and renames it, so that a failure leaves the old one whole.
 */
public final class AtomicFile {
  /** Writes the contents. It must not close the stream. */
  @FunctionalInterface
  public interface Contents {
    void write(OutputStream out) throws IOException;
  }

  private static final Pattern TEMPORARY =
      Pattern.compile("\\.dkm-(\\d{1,18})-[-0-9a-f]{36}\\.tmp");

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
    write(path, List.of(), contents);
  }

  /**
   * The same for contents that give away those of other files, and so must be no more readable than
   * they are.
   */
  public static void write(Path path, List<Path> sources, Contents contents) {
    check(path);
    try {
      if (isDevice(path)) {
        try (OutputStream out = new FileOutputStream(path.toFile(), true)) {
          contents.write(out);
        }
      } else {
        replace(resolved(path), sources, contents);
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

  private static void replace(Path path, List<Path> sources, Contents contents) throws IOException {
    Path temporary = temporary(path);
    try {
      sweep(temporary, pid -> ProcessHandle.of(pid).isEmpty());
      Files.createFile(temporary);
      if (path.getFileSystem().supportedFileAttributeViews().contains("posix")
          && (Files.exists(path) || !sources.isEmpty())) {
        Files.setPosixFilePermissions(
            temporary, permissions(temporary, Files.exists(path) ? path : temporary, sources));
      }
      // A channel would close when its thread is interrupted, which is when a checkpoint matters
      // most.
      try (FileOutputStream file = new FileOutputStream(temporary.toFile())) {
        OutputStream out = new BufferedOutputStream(file, 1 << 16);
        contents.write(out);
        out.flush();
        file.getFD().sync();
      }
      Files.move(temporary, path, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporary);
    }
  }

  /**
   * Those of a file that is replaced, for nobody who cannot read every source. One that has gone
   * counts as private.
   */
  private static Set<PosixFilePermission> permissions(
      Path temporary, Path earlier, List<Path> sources) throws IOException {
    Set<PosixFilePermission> allowed = new HashSet<>(Files.getPosixFilePermissions(earlier));
    for (Path source : sources) {
      Set<PosixFilePermission> its =
          Files.exists(source) ? Files.getPosixFilePermissions(source) : Set.of();
      boolean all = its.contains(PosixFilePermission.OTHERS_READ);
      boolean group =
          all
              || (its.contains(PosixFilePermission.GROUP_READ)
                  && Files.getAttribute(source, "posix:group")
                      .equals(Files.getAttribute(temporary, "posix:group")));
      allowed.removeIf(
          permission ->
              permission.name().startsWith("OTHERS")
                  ? !all
                  : permission.name().startsWith("GROUP") && !group);
    }
    return allowed;
  }

  /** A pipe or a device must be written in place; renaming would replace it. */
  public static boolean isDevice(Path path) {
    return Files.exists(path)
        && (!Files.isRegularFile(path)
            || path.toAbsolutePath()
                .normalize()
                .toString()
                .matches("/dev/(std(out|err)|fd/\\d+)|/proc/\\w+/fd/\\d+"));
  }

  /** Removes what this process has written so far for a path's folder, as it ends. */
  public static void abandon(Path path) {
    sweep(path.toAbsolutePath(), pid -> pid == ProcessHandle.current().pid());
  }

  /** Removes the temporary files that some processes have left beside a path. */
  private static void sweep(Path path, LongPredicate ended) {
    for (String name :
        Objects.requireNonNullElse(path.resolveSibling(".").toFile().list(), new String[0])) {
      Matcher left = TEMPORARY.matcher(name);
      if (left.matches() && ended.test(Long.parseLong(left.group(1)))) {
        path.resolveSibling(name).toFile().delete();
      }
    }
  }

  private static Path resolved(Path path) throws IOException {
    return Files.exists(path) ? path.toRealPath() : path.toAbsolutePath();
  }

  private static Path temporary(Path path) {
    return path.resolveSibling(
        ".dkm-" + ProcessHandle.current().pid() + "-" + UUID.randomUUID() + ".tmp");
  }
}
