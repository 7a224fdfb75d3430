package dev.dkm.api.spi;

import dev.dkm.api.Option;
import java.util.List;
import java.util.Optional;

/**
 * The settings of one extension. One that the factory never asks for is an error, unless it names a
 * kernel's or a scalar likelihood's parameter.
 */
public interface Settings extends Factories {
  /** A number, which must lie in a closed range. The text {@code inf} stands for infinity. */
  double number(String name, double fallback, double min, double max);

  /** A whole number, which must lie in a closed range. */
  int integer(String name, int fallback, int min, int max);

  /** True or false. */
  boolean flag(String name, boolean fallback);

  /** Any text. */
  String text(String name, String fallback);

  /** A spec, for a factory that makes its parts itself. */
  Optional<Spec> spec(String name);

  /** Another extension, given as an id or a nested spec. */
  <T> T extension(String name, Class<T> kind, String fallbackId);

  /** A list of other extensions, empty if none is given. */
  <T> List<T> extensions(String name, Class<T> kind);

  /**
   * An option's value in training, if it was set. The model keeps it, and gives it again on
   * loading.
   */
  <T> Optional<T> option(Option<T> option);
}
