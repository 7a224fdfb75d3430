package dev.dkm.api.spi.input;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.api.data.Dataset;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/**
 * A kind of data set that is more than a plain table: images are one, and a precomputed Gram matrix
 * is another. The library reads targets, weights and groups from {@link Dataset#table}.
 *
 * <p>Each {@code edition} is as in {@link ColumnKind.Request}.
 */
public interface DataKind {
  /** Whether the data is of this kind. */
  boolean takes(Dataset data, Options options);

  /**
   * Reads data that lies in several files, if the options name the others.
   *
   * @param reader reads one file
   */
  default Optional<Dataset> read(
      Path path, Options options, BiFunction<Path, Options, Dataset> reader) {
    return Optional.empty();
  }

  /**
   * If its data is a table that the {@link TableRule}s screen as they do any other: the options to
   * do that under, in place of {@link #prepare}.
   */
  default Optional<Options> asTable(Dataset data, Options options) {
    return Optional.empty();
  }

  /** The columns to predict, where it is not {@link Option#TARGET} that says. */
  default Optional<List<String>> targets(Dataset data, Options options) {
    return Optional.empty();
  }

  /**
   * The data as training is to see it.
   *
   * @param others the columns that are no inputs
   */
  default Dataset prepare(Dataset data, Options options, Set<String> others, int edition) {
    return data;
  }

  /** The task, where a table's rule for telling it does not hold. */
  default Optional<Task> task(Dataset data, List<String> targets) {
    return Optional.empty();
  }

  /** Adds whatever its table lacks to the hash by which changed data is noticed. */
  default void digest(Dataset data, Consumer<ByteBuffer> hash, int edition) {}

  /** Fits the encoding on the training examples. */
  Encoding fit(Dataset data, Options options, int edition);

  /** The encoding that had this {@link Encoding#state}. */
  Encoding restore(SavedState state, int edition);
}
