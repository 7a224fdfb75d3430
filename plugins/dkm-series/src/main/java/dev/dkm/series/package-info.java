/** Forecasts for one or many time series. */
package dev.dkm.series;
