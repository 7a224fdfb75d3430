/** The built-in kernels, likelihoods and exact models, as a plugin. */
package dev.dkm.kernels;
