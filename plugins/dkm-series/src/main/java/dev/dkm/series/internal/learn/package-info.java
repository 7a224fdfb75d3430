/** The learners of time series, and their forecasts. */
package dev.dkm.series.internal.learn;
