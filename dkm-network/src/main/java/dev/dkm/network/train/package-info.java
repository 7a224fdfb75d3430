/** The loss, its batches and its steps. */
package dev.dkm.network.train;
