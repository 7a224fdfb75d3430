/** From the members' votes to one calibrated distribution: weights, corrections and scores. */
package dev.dkm.core.internal.blend;
