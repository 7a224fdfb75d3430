/** Traces layers into one formula, and keeps the weights. */
package dev.dkm.network.trace;
