/** Factorisations, in plain Java and through LAPACK. */
package dev.dkm.engine.linalg;
