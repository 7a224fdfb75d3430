package dev.dkm.core.internal.train;

import java.time.Duration;

/** The time that training would take, and the peak memory of the process. */
public record CostEstimate(Duration time, long bytes) {}
