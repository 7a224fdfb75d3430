/**
 * Networks opened up for checking and timing. It serves dkm-testkit, the benchmarks and tests of
 * the same version, and is no public API.
 */
package dev.dkm.core.probe;
