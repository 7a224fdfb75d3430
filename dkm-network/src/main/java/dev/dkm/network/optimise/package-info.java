/** The optimisers, which are registered as an outsider's are. */
package dev.dkm.network.optimise;
