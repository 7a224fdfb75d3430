package dev.dkm.core.internal.plugin;

import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * What making some extensions took, which a model must find again on loading.
 *
 * @param sources the jar of each extension, by its {@link Listing#key}
 * @param options those that the factories read
 */
public record Usage(Map<String, String> sources, Map<String, Object> options) {
  public Usage() {
    this(new ConcurrentSkipListMap<>(), new ConcurrentSkipListMap<>());
  }
}
