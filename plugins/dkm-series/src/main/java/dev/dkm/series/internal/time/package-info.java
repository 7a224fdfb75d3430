/** Reads times and tells series apart. */
package dev.dkm.series.internal.time;
