package dev.dkm.series.internal.state;

/**
 * A forecast of a point whose value is known.
 *
 * @param ahead the steps since the last point that it saw
 * @param naive the seasonal naive forecast
 * @param unit that one's mean error a season ahead, on the points seen
 */
public record Trial(double ahead, Fan fan, double actual, double naive, double unit) {}
