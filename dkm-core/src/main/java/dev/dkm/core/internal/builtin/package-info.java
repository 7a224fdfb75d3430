/** The built-in kernels, likelihoods, optimisers and exact models, as a plugin. */
package dev.dkm.core.internal.builtin;
