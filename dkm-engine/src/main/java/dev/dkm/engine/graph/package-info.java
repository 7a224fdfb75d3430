/** Walks, differentiates and simplifies formulas, without running them. */
package dev.dkm.engine.graph;
