/** A trained model: its members, their calibration and mixture, and its scores. */
package dev.dkm.core.internal.model;
