package dev.dkm.api.spi.learner;

import dev.dkm.api.math.Expr;
import dev.dkm.api.spi.Latent;
import java.util.List;

/**
 * A last layer whose inducing inputs are training rows, and whose learner solves for it after
 * training.
 */
public interface OutputLayer {
  /** Declares any parameters that training must find among the weights. */
  default void declare(OutputContext context) {}

  /**
   * The objective to maximise over so many rows, estimated from a batch. It may swing widely
   * between batches: only one that is not finite makes training back off.
   */
  Expr objective(OutputContext context, int rows, int batch);

  /** Each target's latent function, or one for all classes. */
  List<Latent> latents(OutputContext context);

  /**
   * The F, [rows, any], for which a target's latent covariance is the top kernel less {@code F F'}.
   */
  Expr explained(OutputContext context, int target);
}
