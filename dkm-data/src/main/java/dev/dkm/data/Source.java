package dev.dkm.data;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** Bytes that can be read more than once, and are unzipped if they are gzipped. */
record Source(String name, Opener opener) {
  @FunctionalInterface
  interface Opener {
    InputStream open() throws IOException;
  }

  static Source of(Path path) {
    return new Source(path.toString(), () -> Files.newInputStream(path));
  }

  /** The most bytes of data that one data set may keep. */
  static long budget() {
    return Runtime.getRuntime().maxMemory() / 2;
  }

  static InputException tooLarge(String name) {
    return new InputException(
        "%s needs more than half of Java's %.1f GB; take a part of it, or raise -Xmx in"
            + " DKM_JAVA_OPTS.",
        name, Runtime.getRuntime().maxMemory() / 1e9);
  }

  /** The folder's entries in order of name, without hidden ones. */
  static List<Path> list(Path folder) {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(folder)) {
      return entries
          .filter(path -> !name(path).startsWith(".") && !name(path).equals("__macosx"))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new InputException("Cannot list %s; check its permissions.", folder);
    }
  }

  /** A file's name in lower case. */
  static String name(Path path) {
    return String.valueOf(path.getFileName()).toLowerCase(Locale.ROOT);
  }

  /**
   * The split that the options ask for if it is there, and otherwise the other one, with a note.
   */
  static <T> List<T> split(List<T> train, List<T> test, Options options, Listener listener) {
    boolean wantsTest = options.get(Option.SPLIT).filter("test"::equals).isPresent();
    if (!(wantsTest ? test : train).isEmpty()) {
      return wantsTest ? test : train;
    }
    listener.note(
        "The data has no "
            + (wantsTest ? "test split, so the training" : "training split, so the test")
            + " one is used.");
    return wantsTest ? train : test;
  }

  InputStream open() throws IOException {
    InputStream in = new BufferedInputStream(opener.open(), 1 << 16);
    try {
      in.mark(2);
      boolean gzipped = in.read() == 0x1f && in.read() == 0x8b;
      in.reset();
      return gzipped ? new BufferedInputStream(new GZIPInputStream(in, 1 << 16)) : in;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  /** Exactly {@code count} bytes. Memory is taken only as they arrive. */
  byte[] take(InputStream in, double count) throws IOException {
    if (count > Math.min(budget() / 2, Integer.MAX_VALUE - 64)) {
      throw new InputException(
          "The header of %s claims %.3g bytes, more than fits in memory; check that the file is"
              + " whole, or raise -Xmx.",
          name, count);
    }
    byte[] bytes = in.readNBytes((int) count);
    if (bytes.length < count) {
      throw new InputException(
          "%s holds less than its header claims; copy or download it again.", name);
    }
    return bytes;
  }
}
