package dev.dkm.api.spi;

import dev.dkm.api.Listener;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Reads one kind of file or folder. */
public interface DataReader {
  /** How surely the path is of this kind: the highest wins, and 0 or less means that it is not. */
  int suitability(Path path);

  /** Reads all of it. Conversions that the user should know of go to the listener. */
  Dataset read(Path path, Options options, Listener listener) throws IOException;

  /**
   * Reads it in consecutive parts, so that it need not fit in memory. By default it is one part.
   */
  default void stream(Path path, Options options, Listener listener, Consumer<Dataset> parts)
      throws IOException {
    parts.accept(read(path, options, listener));
  }
}
