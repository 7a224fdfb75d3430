/**
 * Boosted trees, which find the thresholds that kernels round off and ignore how far out a row
 * lies.
 */
package dev.dkm.tables.trees;
