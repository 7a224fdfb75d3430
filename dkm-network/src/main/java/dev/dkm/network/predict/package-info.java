/** A trained network: its predictions, covariances, Gram matrices and updates. */
package dev.dkm.network.predict;
