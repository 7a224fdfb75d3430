/** Learned warps of the columns, and the GP that has every training row as an inducing point. */
package dev.dkm.tables.fullrank;
