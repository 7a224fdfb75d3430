/** The built-in likelihoods. */
package dev.dkm.kernels.likelihood;
