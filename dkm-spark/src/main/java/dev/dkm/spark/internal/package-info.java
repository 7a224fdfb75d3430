/**
 * Streams a network's passes on a cluster. It alone uses the host's internals, so it needs the same
 * version of that.
 */
package dev.dkm.spark.internal;
