/**
 * Compiles formulas into shared work and streaming passes, and runs them on threads. The module
 * serves dkm-core of the same version, and is no public API.
 */
package dev.dkm.engine;
