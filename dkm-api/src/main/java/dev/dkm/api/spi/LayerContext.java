package dev.dkm.api.spi;

import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.learner.Graph;
import dev.dkm.api.spi.learner.Network;
import dev.dkm.api.spi.learner.Schema;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** What a layer can declare and ask. Names are private to the layer. */
public interface LayerContext extends Parameters {
  /** Whether the formula is for training steps. If not, it must use no noise. */
  boolean isTraining();

  /** False when the model runs as a deep kernel: a Gram layer then passes its input on. */
  boolean learnsGrams();

  /** Subtracts a shared scalar from the objective. */
  void penalise(Expr penalty);

  /** Standard normal noise for training, keyed by seed, step, layer, name and example. */
  Expr noise(String name, Shape shape);

  /**
   * Saved state, computed once before training.
   *
   * @param examples how many training examples its sums over data should cover
   */
  Expr initial(String name, int examples, Supplier<Expr> value);

  /**
   * Saved state, computed once after training.
   *
   * @param duringTraining what stands in until then, such as a group mean
   * @param value shared; its sums over data cover the training examples, or a large sample of
   *     images
   */
  Expr frozen(String name, Expr duringTraining, Expr value);

  /** Up to {@code count} training examples' features, a row each. Call it from an initialiser. */
  Matrix sample(int count);

  /** Marks blocks as a learned representation, which users can then look at. */
  void expose(Blocks blocks);

  /** Tells the user something about how the model was set up. */
  void note(String message);

  /** Applies nested layers in turn, under a name of their own. */
  Blocks apply(String name, List<Layer> layers, Blocks input);

  /**
   * For an input layer: a kernel's blocks on a table's features and some inducing inputs among
   * them.
   */
  Blocks apply(ColumnKernel kernel, Expr features, Expr inducing);

  @Override
  LayerContext scope(String name);

  /** What the rows consist of. */
  Schema schema();

  /** A scalar that stays positive, where working out its start takes data. */
  Expr positive(String name, DoubleSupplier initial);

  /** The present value of a formula of parameters and constants. */
  Matrix value(Expr shared);

  /** Whether a test, made once before training, was positive. The formula may depend on it. */
  boolean holds(String name, Supplier<Expr> test);

  /**
   * The most dimensions that the points of some blocks span: a table's features, or else any
   * number.
   */
  int dimensions(Blocks blocks);

  /** This context for a nested input layer, whose features are a function of each row's. */
  LayerContext through(UnaryOperator<Expr> features);

  /**
   * Each example's row of a data matrix, as the rows of a shared one; those beyond the batch are 0.
   */
  Expr gather(Expr data, int rows);

  /** The reverse of {@link #gather}: each example's own row of a shared matrix. */
  Expr scatter(Expr shared);

  /**
   * For a layer that {@link Layer#mixesRows}: the graph that is being trained on or predicted.
   * Whatever must not change with it is {@link #frozen}.
   */
  Graph graph();

  /**
   * Inducing inputs that are a batch of up to so many rows in training, and afterwards those of
   * {@link Network#holding}.
   */
  Expr batchRows(int size);

  /** State that a learner added to the weights after training. */
  Expr solved(String name);
}
