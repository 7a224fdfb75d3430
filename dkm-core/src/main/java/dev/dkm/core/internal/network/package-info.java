/** Traces an architecture's layers into one formula, and keeps its weights. */
package dev.dkm.core.internal.network;
