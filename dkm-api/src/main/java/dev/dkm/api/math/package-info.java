/** Formulas: the language in which kernels, layers and likelihoods are written. */
package dev.dkm.api.math;
