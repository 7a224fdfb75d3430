/** Opens an untrained network, for the test kit, the benchmarks and tests. */
package dev.dkm.network.probe;
