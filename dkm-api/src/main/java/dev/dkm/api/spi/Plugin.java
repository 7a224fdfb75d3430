package dev.dkm.api.spi;

/**
 * A set of named extensions. List the class in {@code META-INF/services/dev.dkm.api.spi.Plugin}. A
 * plugin is trusted code: it runs with all the rights of the process.
 */
public interface Plugin {
  /** The version of this SPI. It rises when a release adds something that older hosts lack. */
  int API_VERSION = 3;

  /** Returns {@link #API_VERSION}, which the compiler copies into the plugin. */
  int apiVersion();

  /** Offers the plugin's extensions. */
  void register(Extensions extensions);
}
