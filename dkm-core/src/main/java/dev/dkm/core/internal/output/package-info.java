/**
 * The last layer: latent functions on the top kernel, and their fit to the targets under a
 * likelihood.
 */
package dev.dkm.core.internal.output;
