package dev.dkm.data;

import dev.dkm.api.Listener;
import dev.dkm.api.Options;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/**
 * The lines of a text file, which may be gzipped, in the encoding that a text table would be given.
 */
public final class Lines {
  private final Text text;

  /** Takes lines. */
  @FunctionalInterface
  public interface Reader {
    /** Its number counts from 1. */
    void line(int number, String line);
  }

  /** Settles the encoding. */
  public Lines(Path path, Options options, Listener listener) throws IOException {
    this.text = Text.of(Source.of(path), options, listener);
  }

  /**
   * A file's first bytes as text, after any unzipping, by which a reader can know its format; none
   * if it cannot be read.
   */
  public static String start(Path path) {
    try (InputStream in = Source.of(path).open()) {
      return new String(in.readNBytes(4096), StandardCharsets.ISO_8859_1);
    } catch (IOException unreadable) {
      return "";
    }
  }

  /** Passes over all of them. */
  public void each(Reader reader) throws IOException {
    try (Text.RowLimiter limited = text.open();
        BufferedReader in = new BufferedReader(limited)) {
      int number = 1;
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        limited.rowEnded();
        reader.line(number++, line);
      }
    }
  }
}
