/** A kernel that is written for a time series. */
package dev.dkm.tables.series;
