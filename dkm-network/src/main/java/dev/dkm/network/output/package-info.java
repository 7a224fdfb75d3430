/** Latent functions on the top kernel, under a likelihood. */
package dev.dkm.network.output;
