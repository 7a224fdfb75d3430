package dev.dkm.api.spi.learner;

import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.spi.LayerContext;
import dev.dkm.api.spi.Likelihood;
import java.util.Optional;

/** What an {@link OutputLayer} can read. Only the library implements it. */
public interface OutputContext {
  /** The last layer's blocks. */
  Blocks top();

  /** Declares the output layer's own parameters and state. */
  LayerContext layer();

  /** How observations arise. */
  Likelihood likelihood();

  /** The number of targets, or 1 for classes. */
  int count();

  /** All targets, or one-hot classes. */
  Expr targets();

  /** A target, measured from its latent function's prior mean. */
  Expr centredTarget(int target);

  /** The reverse: a latent mean, given the part that the kernel explains. */
  Expr withPriorMean(Expr mean, int target);

  /** Each row's weight for a target, [rows, 1]. */
  Expr weight(int target);

  /** A conjugate likelihood's noise variance, with any that is known added. */
  Expr noise(int target);

  /** Each row's value of one of {@link Schema#sides}, [rows, 1], if the rows have it. */
  Optional<Expr> column(String name);
}
