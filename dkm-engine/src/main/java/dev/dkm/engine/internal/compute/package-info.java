/** Arithmetic on arrays, as vector code with a plain twin. */
package dev.dkm.engine.internal.compute;
