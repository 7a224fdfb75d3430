/** Finishing a full-rank model on its training rows. */
package dev.dkm.core.internal.solve;
