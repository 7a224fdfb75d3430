package dev.dkm.api.spi.input;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Scaling;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Augmentation;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.learner.Rows;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A {@link DataKind} as training fitted it. Immutable. The defaults are those of a plain table,
 * whose inputs are its columns.
 */
public interface Encoding {
  /** Gives examples' features. Threads call it at once. */
  @FunctionalInterface
  interface Features {
    /** Writes one example's. */
    void write(int row, double[] into);
  }

  /** The training data, on which small models can be tried. Only the library implements it. */
  interface Trial {
    /** The rows. */
    Rows rows();

    /** What is predicted. */
    Task task();

    /** The plan that the run would have under some options, if it trains a network. */
    Optional<Plan> plan(Options options);

    /**
     * Trains the usual model under these options alone, and gives each row's log-likelihood for any
     * rows.
     */
    Function<Rows, double[]> fit(Options options, Rows training, long seed);
  }

  /** What messages call the data that it takes. */
  String noun();

  /** All that {@link DataKind#restore} needs. */
  default SavedState state() {
    return SavedState.EMPTY;
  }

  /** Whether new data is of the kind that it takes. */
  default boolean takes(Dataset data) {
    return data instanceof Table;
  }

  /** New data, with the columns that the model reads. */
  default Dataset adapt(Dataset data, List<String> inputs, List<String> targets) {
    return data;
  }

  /** Those of the model's input columns that users supply. */
  default List<String> supplied(List<String> inputs) {
    return inputs;
  }

  /** The shape of an example's features, if they are its own and no table's columns. */
  default Optional<Shape> shape() {
    return Optional.empty();
  }

  /** The features of an encoding that has a {@link #shape}. */
  default Features features(Dataset data, Listener listener) {
    throw new InputException("The encoding of %s has a shape; give it features too.", noun());
  }

  /**
   * Whether the features lie on a grid, as pixels do. Networks then run in float32, and recipes see
   * {@link DataSummary#images}.
   */
  default boolean isSpatial() {
    return false;
  }

  /** What takes each feature to a multiple of 1/255, if a cluster may keep them as bytes. */
  default Optional<Scaling> byteScaling() {
    return Optional.empty();
  }

  /** The kernel that the data comes with, which says nothing of pairs of new rows. */
  default Optional<Spec> kernel() {
    return Optional.empty();
  }

  /**
   * Whether a row's prediction depends on other rows, so that no row can be made up or changed
   * alone.
   */
  default boolean linksRows() {
    return false;
  }

  /** The options with which to read more such data. */
  default Options reading() {
    return Options.DEFAULTS;
  }

  /** Changed views of an example, whose predictions are averaged with its own. */
  default List<Augmentation> views(Options options) {
    if (options.get(Option.MIRROR).orElse(false)) {
      throw new InputException("--mirror needs a model of images; drop it.");
    }
    return List.of();
  }

  /** The options of a run, with any that a trial on the data settles. */
  default Options settle(Options options, Trial trial, Listener listener) {
    return options;
  }
}
