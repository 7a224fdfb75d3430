package dev.dkm.api.spi;

/** Parameters that share a learning rate. */
public enum RateGroup {
  /** Scalars and scales of kernels, likelihoods and layers. */
  HYPER,
  /** Inducing inputs. */
  INDUCING,
  /** The patches and mixing weights of convolutions. */
  MIXING,
  /** The roots of the learned Gram matrices. */
  GRAM,
  /** The output layer's mean. */
  OUTPUT_MEAN,
  /** The root of the output layer's covariance. */
  OUTPUT_COVARIANCE
}
