/** The measurements in the manual. */
package dev.dkm.benchmarks;
