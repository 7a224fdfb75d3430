package dev.dkm.series.internal.state;

/**
 * One of the models that a series' forecast averages over.
 *
 * @param setting its place in the bank
 * @param view of the series' values
 * @param scale multiplies the setting's variances
 */
public record Pick(int setting, int view, double weight, double scale) {}
