package dev.dkm.api.spi.learner;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.LayerContext;
import dev.dkm.api.spi.Plan;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The layers of a {@link Plan} under an output layer, which the library traces, differentiates and
 * runs. Only the library implements it. Weights are named for their layer and parameter, as in
 * {@code 2.gram/root}.
 */
public interface Network {
  /** The name of the inducing inputs, where those are training rows. */
  String ROWS = "input/rows";

  /** What the names of the output layer's weights start with. */
  String OUTPUT = "output/";

  /**
   * Names a weight of any value. With it, a table's rows are predicted in float32, and a {@link
   * #kernel} is kept so: twice as fast, to about six digits.
   */
  String FLOAT32 = OUTPUT + "float32";

  /** Chooses a training's batches, and finishes its weights. */
  interface Steering {
    /**
     * A step's batch, as places among the job's rows.
     *
     * @param key is random, and fixed by the seed and the step
     * @param learned the weights as they stand, which take a while to copy
     */
    int[] batch(long step, long key, int size, Supplier<Map<String, Matrix>> learned);

    /** What a checkpoint must keep, as in {@link Job.Checkpoint#state}. */
    Map<String, Matrix> state();

    /** The weights that predict, given those that were learned. */
    Map<String, Matrix> finish(Map<String, Matrix> learned);
  }

  /** Whether a weight belongs to the output layer or its likelihood. */
  static boolean isOutput(String name) {
    return name.startsWith(OUTPUT) || name.startsWith("likelihood");
  }

  /** As {@link Learner#check}. */
  double check();

  /** Trains through the plan's stages, backing off when the numbers break down. */
  Map<String, Matrix> train(Job job);

  /** The same, as a learner steers it. */
  Map<String, Matrix> train(Job job, Steering steering);

  /** Works out the inducing side of trained weights. */
  Predictor predictor(Map<String, Matrix> weights);

  /** Trained weights whose posterior has also seen some rows, where that has a closed form. */
  Optional<Map<String, Matrix>> conditioned(Map<String, Matrix> weights, Rows added);

  /**
   * The weights that make some rows the inducing inputs, and keep their targets and side columns.
   */
  Map<String, Matrix> holding(Rows rows);

  /**
   * Data values of the network with these weights: for any rows, each result's entries row by row.
   */
  Function<Rows, List<double[]>> compile(
      Map<String, Matrix> weights, Function<OutputContext, List<Expr>> results);

  /**
   * The top kernel between all pairs of some rows, for an input layer on {@link
   * LayerContext#batchRows}.
   *
   * @param added to each entry; it must be symmetric
   */
  KernelMatrix kernel(Map<String, Matrix> weights, Rows rows, Matrix.Entries added);
}
