/** Turns tables and images into features, targets, side columns and folds. */
package dev.dkm.core.internal.preprocess;
