/** Rows that are linked. */
package dev.dkm.graph;
