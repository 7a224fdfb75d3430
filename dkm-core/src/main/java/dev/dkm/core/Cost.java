package dev.dkm.core;

import java.time.Duration;

/**
 * An estimate of what training would take on this machine.
 *
 * @param bytes the peak memory of the process
 */
public record Cost(Duration time, long bytes) {}
