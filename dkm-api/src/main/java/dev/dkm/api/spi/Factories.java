package dev.dkm.api.spi;

import java.util.Set;

/** Makes any plugin's extensions. Only the library implements it. */
public interface Factories {
  /** The ids on offer for one kind. */
  Set<String> ids(Class<?> kind);

  /** Calls an extension's factory. */
  <T> T create(Class<T> kind, Spec spec);
}
