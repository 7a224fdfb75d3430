/** The built-in kernels, and the sums and products that users write of them. */
package dev.dkm.kernels.kernel;
