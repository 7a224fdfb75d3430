package dev.dkm.core;

import dev.dkm.api.spi.Kernel;

/**
 * Something that a plugin offers.
 *
 * @param kind its SPI type, such as {@link Kernel}
 * @param source the name of the jar that it came from
 */
public record Extension(Class<?> kind, String id, String summary, String source) {}
