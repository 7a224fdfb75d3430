package dev.dkm.api.spi.learner;

import dev.dkm.api.Model;
import dev.dkm.api.Options;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.Factories;
import dev.dkm.api.spi.Settings;
import dev.dkm.api.spi.Spec;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;

/**
 * What the library gives a learner for one candidate. Only the library implements it. A model
 * records the plugins that {@link #create} needs while it loads.
 */
public interface LearnerContext extends Factories {
  /** What is trained. */
  Candidate candidate();

  /**
   * The user's. A model that was loaded has only those that factories read with {@link
   * Settings#option}.
   */
  Options options();

  /** What the rows consist of. */
  Schema schema();

  /** The same in short, with the number of rows that the candidate was offered for. */
  DataSummary summary();

  /** The candidate's likelihood, or else the problem's. */
  Spec likelihood();

  /** The network of the candidate's plan, under the library's output layer. */
  Network network();

  /** The same under an output layer of the learner's own. */
  Network network(OutputLayer output);

  /** The model that {@link Job#trainInner} gave. */
  Model open(Matrix inner);

  /**
   * The value of a formula of constants: products, factorisations and the rest of {@link Matrices}.
   */
  Matrix compute(Expr formula);

  /**
   * Runs {@code task} for 0 to {@code count - 1} on the library's threads, and returns when all
   * have ended. The tasks must not depend on their order.
   */
  void inParallel(int count, IntConsumer task);

  /**
   * {@link Learner#fitPart} on each of some sets of rows: in turn, or on a cluster as tasks side by
   * side.
   */
  List<Map<String, Matrix>> fitParts(Map<String, Matrix> start, List<Rows> parts);
}
