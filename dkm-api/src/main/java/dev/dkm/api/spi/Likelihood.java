package dev.dkm.api.spi;

/** How observations arise from the latent function. */
public sealed interface Likelihood permits ScalarLikelihood, ClassLikelihood {}
